"""Where a hub keeps things, and the settings that it remembers."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from hub.system import write

CLONE = Path(__file__).resolve().parents[1]  # the instructor's clone, in which commands are run
SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
LOOPBACK = "127.0.0.1"
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass
class Settings:
    listen: str = LOOPBACK
    port: int = 8000
    certificate: str = ""
    key: str = ""
    memory_mb: int = 1000
    idle_minutes: float = 60
    homework: bool = False

    @property
    def url(self) -> str:
        return f"{'https' if self.certificate else 'http'}://{self.listen}:{self.port}/"


class Installation:
    """Everything is under one folder, whose name is also that of the students' unix group."""

    def __init__(self, prefix: str | Path) -> None:
        self.prefix = prefix = Path(prefix).resolve()
        self.group, self.grader = prefix.name, f"{prefix.name}-grader"
        self.env = prefix / "env"
        self.python = prefix / "env/bin/python"
        self.launcher = prefix / "env/bin/launcher.py"
        self.lessons = prefix / "lessons"  # as published, for students' servers to read
        self.homes = prefix / "home"
        self.runtime = prefix / "run"  # sockets
        self.exchange = prefix / "exchange"  # homework on its way out and in
        self.released = prefix / "released"  # only in a hub that release 0.2.0 set up
        self.private = private = prefix / "private"  # only root can enter
        self.course = private / "course"  # the clone's last commit, from which the hub runs
        self.grading = private / "grading"
        self.proxy = private / "proxy"
        self.skeleton = private / "skeleton"  # what a new home starts with
        self.passwords, self.token = private / "passwords.csv", private / "api-token"
        self.log, self.pid_file = private / "hub.log", private / "hub.pid"
        self.addresses, self.people = private / "addresses.json", private / "people.json"
        self.settings_file, self.startup_digest = private / "settings.json", private / "started-with"

    @property
    def settings(self) -> Settings:
        saved = json.loads(self.settings_file.read_bytes()) if self.settings_file.exists() else {}
        return Settings(**saved)

    def api_url(self, part: str) -> str:
        """Where the running "hub", "proxy" or "class" page listens."""
        return json.loads(self.addresses.read_bytes())[part]

    def preloader(self, kind: str) -> Path:
        """The socket of the preloader that starts each "server", or each "kernel"."""
        return self.runtime / f"{kind}.socket"

    def save(self, settings: Settings) -> None:
        write(self.settings_file, json.dumps(asdict(settings), indent=2))

    @property
    def environment(self) -> dict[str, str]:
        """For the hub's own programs, which run as root. Nothing comes from the instructor's shell."""
        return ONE_THREAD | {
            "PATH": f"{self.env}/bin:{self.proxy}/bin:{SYSTEM_PATH}",
            "PYTHONPATH": str(self.course),
            "HOME": str(self.private),
            "LANG": "C.UTF-8",
            "MATRIX_OLS_HUB": str(self.prefix),
            "MATRIX_OLS_PROXY": str(self.proxy),
        }

    @classmethod
    def from_environment(cls) -> "Installation":
        """The installation whose hub started this program."""
        return cls(os.environ["MATRIX_OLS_HUB"])
