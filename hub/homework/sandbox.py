"""Running a submission apart from its marker.

The student's code runs in a sandbox. The solutions, the seed and the marks stay outside, and the marker gets
back only plain values.
"""

import builtins
import json
import os
import pickle
import pwd
import shutil
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import helpers
from hub.installation import CLONE, ONE_THREAD, SYSTEM_PATH
from hub.system import HubError

MAX_SECONDS = 20  # of processor time for a cell or a call, and five times that by the clock
MAX_STARTS = 10
MAX_REPLY_BYTES = 50 * 10**6
RUNNER = Path(__file__).with_name("runner.py").read_text(encoding="utf-8")
HELPERS = Path(helpers.__file__).parent
ENVIRONMENT = ONE_THREAD | {"PATH": SYSTEM_PATH, "HOME": "/tmp", "MPLBACKEND": "agg", "LANG": "C.UTF-8"}


class AnswerError(Exception):
    """The student's code raised an error."""


class Stopped(AnswerError):
    """The student's code ran too long, or ended its process."""


def sandbox_command(private: Path, user: str = "nobody", memory_mb: int = 1000) -> list[str]:
    """The sandbox has no network, sees no other process, and can write only to a /tmp of its own."""
    if not (bwrap := shutil.which("bwrap")):
        raise HubError("Marking needs Linux and bubblewrap. On Debian or Ubuntu: sudo apt install bubblewrap")
    command = [bwrap, "--die-with-parent", "--new-session", "--unshare-pid", "--unshare-net", "--unshare-ipc"]
    command += ["--proc", "/proc", "--dev", "/dev"]
    command += ["--perms", "1777", "--size", str(10**8), "--tmpfs", "/tmp"]
    shared = [Path(each) for each in ("/usr", "/bin", "/lib", "/lib64", "/etc", sys.base_prefix, sys.prefix)]
    for folder in shared:
        command += ["--perms", "755", "--dir", str(folder.parent), "--ro-bind-try", str(folder), str(folder)]
    for secret in (private.resolve(), CLONE / "hub", CLONE / ".git"):  # These may lie inside a shared folder.
        if secret.is_dir() and any(secret.is_relative_to(folder) for folder in shared):
            command += ["--tmpfs", str(secret)]
    command += ["--perms", "755", "--dir", "/course", "--ro-bind", str(HELPERS), "/course/helpers"]
    command += ["--perms", "1777", "--dir", "/tmp/work", "--chdir", "/tmp/work"]
    command += ["prlimit", f"--data={memory_mb * 10**6}", "--nproc=256"]
    if os.geteuid() == 0:  # Anyone else gets a user namespace from bubblewrap.
        account = pwd.getpwnam(user)
        command += ["setpriv", f"--reuid={account.pw_uid}", f"--regid={account.pw_gid}", "--clear-groups"]
        command += ["--no-new-privs"]
    return [*command, sys.executable, "-Ic", RUNNER, "/course"]


class Sandbox:
    """The submission's process. If a cell ends it, the cells before that one are run again in a new one."""

    def __init__(self, command: Sequence[str], files: dict[str, bytes] | None = None) -> None:
        self.command, self.files, self.starts = command, files or {}, 0
        self.cells: list[str] = []
        self.process: Any = None

    def start(self) -> None:
        self.starts += 1
        if self.starts > MAX_STARTS:
            raise Stopped("The notebook stopped or hung too often.")
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(self.command, stdin=pipe, stdout=pipe, stderr=pipe, env=ENVIRONMENT)
        if not self.process.stdout.readline():  # This is the machine's fault, so it must not cost marks.
            said = self.process.stderr.read().decode()[-2000:]
            self.close()
            raise HubError(f"The sandbox did not start, so nothing was marked. {said}")
        with suppress(AnswerError):  # A file that cannot be written shows as an error where it is used.
            self.ask("write", self.files)
        for code in self.cells:
            self.ask("run", code)

    def close(self) -> None:
        if self.process:
            with suppress(BrokenPipeError), self.process:
                self.process.kill()
            self.process = None

    def ask(self, *request: Any) -> Any:
        """Call a method of runner.Runner, given by its name and then its arguments."""
        message = pickle.dumps((MAX_SECONDS, *request))
        if not self.process:
            self.start()
        timer = threading.Timer(5 * MAX_SECONDS, self.process.kill)
        timer.start()
        try:
            self.process.stdin.write(message)
            self.process.stdin.flush()
            # Replies are JSON, since loading a pickle could run the student's code outside the sandbox.
            reply = json.loads(self.process.stdout.readline(MAX_REPLY_BYTES))
            if "error" not in reply:
                return self.decode(reply["value"])
            error = error_like(str(reply["kind"]), str(reply["error"])[:2000])
        except Exception:
            self.close()
            raise Stopped(f"The code ended its process, or ran for over {MAX_SECONDS} seconds.") from None
        finally:
            timer.cancel()
        raise error

    def run(self, code: str) -> tuple[str, list[str]]:
        """The cell's error or "", and the names of the answers that it recorded."""
        try:
            reply = self.ask("run", code)
        except AnswerError as error:
            return str(error), []
        self.cells.append(code)
        match reply:
            case (str(said), list(names)):
                return said[:2000], [name for name in names if isinstance(name, str)]
        return "The code interfered with the marker.", []

    def decode(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        ((kind, content),) = value.items()
        if kind in ("tuple", "list", "set"):
            return getattr(builtins, kind)(map(self.decode, content))
        if kind == "function":
            return lambda *arguments, **named: self.ask("call", content, arguments, named)
        content = self.decode(content)
        makers: dict[str, Any] = {
            "blank": lambda: ...,
            "dict": lambda: dict(content),
            "complex": lambda: complex(*content),
            "array": lambda: np.array(content),
            "table": lambda: pd.DataFrame(*content[:3]),
            "series": lambda: pd.Series(*content[:2]),
            "object": lambda: RemoteObject(self, content),
        }
        return makers[kind]()


def error_like(kind: str, message: str) -> AnswerError:
    """A test may expect a ValueError, say, from the student's function."""
    known = (ValueError, TypeError, AttributeError, IndexError, KeyError, NameError, np.linalg.LinAlgError)
    bases = tuple(each for each in known if each.__name__ == kind)
    return type("AnswerError", (AnswerError, *bases), {"__str__": lambda _: message})()


class RemoteObject:
    """An object that stays in the sandbox, such as a fit. Its attributes can be read from here."""

    def __init__(self, sandbox: Sandbox, place: int) -> None:
        self._sandbox, self._place = sandbox, place

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # NumPy would take a forged __array_interface__ for an address in memory.
            raise AttributeError(name)
        return self._sandbox.ask("attribute", self._place, name)

    def __repr__(self) -> str:
        return "an object that is not made of numbers"
