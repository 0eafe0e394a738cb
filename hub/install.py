"""The set-up command. Everything is checked before anything changes, and every step can be repeated."""

import hashlib
import importlib.util
import ipaddress
import json
import os
import re
import secrets
import shutil
import ssl
import stat
import subprocess
import sys
import tomllib
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hub import accounts, daemon, exchange
from hub.installation import HubError, Installation, Settings, run, write

CLONE = Path(__file__).resolve().parents[1]
# Not PyPI's package of this name, which ignores TLS settings and delays websocket messages.
PROXY = "configurable-http-proxy@5"
READER_NEEDS = ("beautifulsoup4", "numpy", "python-calamine")
# Jupyter installs these, and works without them. The debugger opens a port on which any classmate could run
# code; the other costs every server 17 MB and a second, to check a kind of address that none of them meets.
UNWANTED = ("debugpy", "rfc3987-syntax")
UNIT = """\
[Unit]
Description=JupyterHub in {site.prefix}
After=network-online.target

[Service]
Type=oneshot
RemainAfterExit=yes
WorkingDirectory={site.course}
ExecStart={site.python} -m hub start --prefix {site.prefix}
ExecStop={site.python} -m hub stop --prefix {site.prefix}
TimeoutSec=150
TasksMax=infinity
OOMPolicy=continue

[Install]
WantedBy=multi-user.target
"""


def open_to_all(folder: Path) -> bool:
    """Whether any user can reach into this folder."""
    return all(each.stat().st_mode & stat.S_IXOTH for each in (folder, *folder.parents) if each.exists())


def git(*arguments: str | Path) -> str:
    return run("git", "-c", f"safe.directory={CLONE}", "-C", CLONE, *arguments)


def check_machine(site: Installation, settings: Settings) -> None:
    tools = {"git": "git", "node": "nodejs", "npm": "npm"} | (
        {"bwrap": "bubblewrap"} if settings.homework else {}
    )
    missing = [package for tool, package in tools.items() if not shutil.which(tool)]
    missing += [] if importlib.util.find_spec("ensurepip") else ["python3-venv"]
    if missing:
        raise HubError(
            f"Some programs are missing. On Debian or Ubuntu: sudo apt install {' '.join(missing)}"
        )
    if not site.python.exists() and not open_to_all(Path(sys.base_prefix)):
        raise HubError(
            f"Students could not run this Python, because {sys.base_prefix} is private. "
            "Use the system's: sudo /usr/bin/python3 -m hub setup ..."
        )
    # Linux allows 107 characters in a socket's path, and 32 in the grader's name.
    if (
        not re.fullmatch(r"(/[\w.-]+)*/[a-z][a-z0-9_-]{0,24}", str(site.prefix), re.ASCII)
        or len(str(site.prefix)) > 45
    ):
        raise HubError("--prefix must be a plain path of at most 45 characters, such as /opt/stats101.")
    if not open_to_all(site.prefix):
        raise HubError(f"Students could not reach {site.prefix}. Choose a --prefix such as /opt/stats101.")
    if site.prefix.exists() and not site.record.exists() and any(site.prefix.iterdir()):
        raise HubError(f"{site.prefix} holds other files. Choose a new folder with --prefix.")
    if not (CLONE / ".git").exists():
        raise HubError(f"{CLONE} is not a git clone. The hub hands out the lessons of its last commit.")
    if settings.homework and open_to_all(CLONE):
        raise HubError(f"Students could read the homework's answers in {CLONE}. Run: chmod 700 {CLONE}")


def check_settings(settings: Settings) -> None:
    try:
        private = ipaddress.IPv4Address(settings.listen).is_loopback
    except ValueError:
        raise HubError(f"--listen takes an address such as 0.0.0.0, not {settings.listen!r}.") from None
    if not private and not settings.certificate:
        raise HubError("Passwords would cross the network unencrypted. Add --certificate and --key.")
    if not (0 < settings.port < 2**16 and settings.memory_mb >= 500 and 0 < settings.idle_minutes < 10**6):
        raise HubError("--port is from 1 to 65535, --memory-mb at least 500 and --idle-minutes above 0.")
    if settings.certificate or settings.key:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(settings.certificate, settings.key, "")
        except OSError as error:
            raise HubError(f"--certificate and --key must be a matching pair of PEM files: {error}") from None
        key = Path(settings.key).resolve()
        if key.stat().st_mode & stat.S_IROTH and open_to_all(key.parent):
            raise HubError(f"Students could read the TLS key. Run: chmod 600 {key}")


def requirements(folder: Path, *extras: str) -> list[str]:
    project = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return project["dependencies"] + [
        line for name in extras for line in project["optional-dependencies"][name]
    ]


def pip_install(python: Path, *arguments: str | Path) -> None:
    run(python, "-Im", "pip", "install", "--quiet", "--no-compile", *arguments)


def read_names(site: Installation, roster: Path, column: str) -> list[str]:
    """By way of the course's own reader, which needs a few packages that a new server lacks."""
    if not roster.is_file():
        raise HubError(f"There is no file {roster}.")
    with TemporaryDirectory() as scratch:
        python = site.python
        if not (site.private / "packages.done").exists():
            run(sys.executable, "-m", "venv", scratch)
            python = Path(scratch, "bin/python")
            pip_install(python, *(line for line in requirements(CLONE) if line.startswith(READER_NEEDS)))
        command: list[Any] = [python, "-Bm", "hub.roster", roster.resolve(), column]
        done = subprocess.run(command, cwd=CLONE, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise HubError(f"{roster} was refused, and nothing has changed.\n{done.stderr.strip()}")
    return done.stdout.split()


def make_folders(site: Installation, settings: Settings) -> None:
    site.private.mkdir(0o700, parents=True, exist_ok=True)
    os.chown(site.prefix, 0, 0)
    site.prefix.chmod(0o755)
    site.save(settings)
    for folder in (site.homes, site.runtime, site.exchange):
        folder.mkdir(0o711, exist_ok=True)
    site.released.mkdir(exist_ok=True)
    if not site.token.exists():
        write(site.token, secrets.token_hex(32), 0o600)
    write(site.gitconfig, f"[include]\npath = /etc/gitconfig\n[safe]\ndirectory = {site.lessons}\n")
    write(site.private / f"{site.group}.service", UNIT.format(site=site))


def export_course(site: Installation) -> None:
    """The last commit, so that answers typed into the clone's notebooks never reach the class."""
    with TemporaryDirectory(dir=site.private) as scratch:
        new, archive = Path(scratch, "new"), Path(scratch, "course.tar")
        new.mkdir()
        git("archive", "--output", archive, "HEAD")
        run("tar", "--extract", "--no-same-owner", "--no-same-permissions", "--file", archive, "-C", new)
        if site.course.exists():
            site.course.rename(Path(scratch, "old"))
        new.rename(site.course)
    if git("--no-optional-locks", "status", "--porcelain", "notebooks", "helpers", "hub"):
        print("The clone has changes that are not committed. The class does not get those.")


def build_environment(site: Installation, settings: Settings) -> None:
    """Each part is installed again only if what it is made from has changed."""

    def packages() -> None:
        print(f"Installing into {site.env}. This takes a few minutes.", flush=True)
        if not site.python.exists() or not (site.env / "bin/pip").exists():
            run(sys.executable, "-m", "venv", site.env)
        pip_install(site.python, *needed)
        run(site.python, "-Im", "pip", "uninstall", "--yes", *UNWANTED)

    def course() -> None:
        pip_install(site.python, "--no-deps", "--force-reinstall", site.course)
        # Students cannot write bytecode here, and without it every kernel would compile its imports anew.
        # The exit status is ignored, since some packages ship files that are not meant to compile.
        subprocess.run([site.python, "-Im", "compileall", "-qqj0", "-x", "/tests/", site.env / "lib"])
        site.skeleton.mkdir(exist_ok=True)  # saves each student the search for fonts
        run(site.python, "-Ic", "import matplotlib.font_manager", env={"HOME": str(site.skeleton)})

    def proxy() -> None:
        run("npm", "install", "--global", "--ignore-scripts", "--prefix", site.proxy, PROXY)

    needed = requirements(site.course, "hub", *["homework"] * settings.homework)
    sources = git("ls-tree", "HEAD", "helpers", "notebooks", "pyproject.toml")
    for step, made_from in ((packages, needed), (course, [needed, sources]), (proxy, PROXY)):
        stamp, digest = site.private / f"{step.__name__}.done", hashlib.sha256(repr(made_from).encode())
        if not stamp.exists() or stamp.read_bytes() != digest.digest():
            stamp.unlink(missing_ok=True)
            step()
            stamp.write_bytes(digest.digest())
    node = site.proxy / "bin/node"  # the hub's PATH is fixed, and node may be anywhere
    node.unlink(missing_ok=True)
    node.symlink_to(Path(shutil.which("node") or "").resolve())


def configure_servers(site: Installation) -> None:
    etc = site.env / "etc/jupyter"
    for name in ("jupyter_server_config.py", "nbgrader_config.py"):
        write(etc / name, (site.course / "hub" / name).read_text(encoding="utf-8"))
    hidden = [f"@jupyter/nbgrader:{part}" for part in ("formgrader", "course-list", "create-assignment")]
    hidden += ["@jupyterlab/apputils-extension:announcements", "@jupyterlab/debugger-extension"]
    (etc / "labconfig").mkdir(exist_ok=True)
    page = {"disabledExtensions": dict.fromkeys(hidden, True), "buildCheck": False}
    write(etc / "labconfig/page_config.json", json.dumps(page))


def publish_lessons(site: Installation) -> bool:
    """Commit the lessons to the repository that students pull from. False if nothing is new."""

    def lessons(*arguments: str) -> str:
        places = [f"--git-dir={site.lessons}", f"--work-tree={site.course}/notebooks"]
        author = ["-c", "user.name=Instructor", "-c", "user.email=instructor@localhost"]
        return run("git", *places, *author, *arguments, cwd=site.course / "notebooks", env=site.environment)

    run("git", "init", "--bare", "--initial-branch=main", site.lessons, env=site.environment)
    lessons("add", "--all")
    if not lessons("status", "--porcelain"):
        return False
    lessons("commit", "--message=Update the lessons")
    return True


def set_up(site: Installation, roster: Path, column: str, changes: dict[str, Any]) -> None:
    before = site.settings
    settings = replace(before, **changes)
    check_settings(settings)
    check_machine(site, settings)
    if not daemon.own_programs(site) or settings.port != before.port:
        daemon.require_free(settings.listen, settings.port)
    names = read_names(site, roster, column)
    accounts.refuse_taken(site, names)

    make_folders(site, settings)
    export_course(site)
    build_environment(site, settings)
    configure_servers(site)
    if publish_lessons(site):
        print("The lessons are published. Students get them when they next open the hub's address.")
    new = accounts.enrol(site, names)
    if settings.homework:
        exchange.open_for_everyone(site)
    enrolled = accounts.students(site)
    print(f"Students: {len(enrolled)}, of whom {len(new)} new. Passwords: {site.passwords}")
    if absent := sorted(enrolled.keys() - names):
        print(f"Not on this roster, and left as they were: {', '.join(absent)}")
    if daemon.is_out_of_date(site):
        if daemon.working_now(site):
            print("Students are working, so the hub keeps its old settings until you run `restart`.")
            return
        daemon.stop(site)
    daemon.start(site)
    print(f"The hub is running at {settings.url}")
