"""What `setup` checks before it changes anything."""

import importlib.util
import ipaddress
import re
import shutil
import ssl
import stat
import sys
from pathlib import Path

from hub.installation import CLONE, Installation, Settings
from hub.system import HubError


def open_to_all(folder: Path) -> bool:
    """Whether any user on the machine can enter this folder."""
    return all(each.stat().st_mode & stat.S_IXOTH for each in (folder, *folder.parents) if each.exists())


def check_machine(site: Installation, settings: Settings) -> None:
    tools = {"git": "git", "node": "nodejs", "npm": "npm"}
    if settings.homework:
        tools["bwrap"] = "bubblewrap"
    missing = [package for tool, package in tools.items() if not shutil.which(tool)]
    if not importlib.util.find_spec("ensurepip"):
        missing.append("python3-venv")
    if missing:
        raise HubError(f"Programs are missing. On Debian or Ubuntu: sudo apt install {' '.join(missing)}")
    if not site.python.exists() and not open_to_all(Path(sys.base_prefix)):
        raise HubError(
            f"Students could not run this Python, because {sys.base_prefix} is private. "
            "Use the system's: sudo /usr/bin/python3 -m hub setup ..."
        )
    # Linux allows 107 characters in a socket's path, and 32 in the grader's name.
    is_plain = re.fullmatch(r"(/[\w.-]+)*/[a-z][a-z0-9_-]{0,24}", str(site.prefix), re.ASCII)
    if not is_plain or len(str(site.prefix)) > 45:
        raise HubError("--prefix must be a plain path of at most 45 characters, such as /opt/stats101.")
    if not open_to_all(site.prefix):
        raise HubError(f"Students could not reach {site.prefix}. Choose a --prefix such as /opt/stats101.")
    if site.prefix.exists() and not site.settings_file.exists() and any(site.prefix.iterdir()):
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
