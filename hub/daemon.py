"""Starting and stopping JupyterHub, and finding out what it is doing."""

import hashlib
import json
import os
import random
import signal
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from hub.accounts import members
from hub.installation import LOOPBACK, Installation
from hub.processes import kill, kill_all
from hub.system import HubError, is_free, require_free, wait_until, write


def config_file(site: Installation) -> Path:
    return site.course / "hub/jupyterhub_config.py"


def hub_pid(site: Installation) -> int | None:
    """The running hub's process id. After a crash, the saved id may belong to another program."""
    with suppress(OSError, ValueError):
        pid = int(site.pid_file.read_bytes())
        if bytes(config_file(site)) in Path(f"/proc/{pid}/cmdline").read_bytes():
            return pid
    return None


def call_api(site: Installation, path: str, method: str = "GET") -> Any:
    """The reply of the hub's REST API, or None if it has nothing at this path."""
    url = f"{site.api_url('hub')}/hub/api/{path}"
    request = Request(url, method=method, headers={"Authorization": f"token {site.token.read_text('utf-8')}"})
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=60) as reply:
            return json.loads(reply.read() or "null")
    except HTTPError as error:
        if error.code != 404:
            raise
        return None


def working_now(site: Installation) -> list[str]:
    active = call_api(site, "users?state=active") if hub_pid(site) else []
    return sorted(user["name"] for user in active)


def configuration_digest(site: Installation) -> str:
    """A hash of the files that the hub reads only when it starts."""
    files = [site.settings_file, *site.private.glob("local_config.py")]
    for pattern in ("*.py", "*.mjs", "homework/*.py", "class_page/**/*.*"):
        files += sorted(path for path in site.course.glob(f"hub/{pattern}") if path.suffix != ".pyc")
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def is_out_of_date(site: Installation) -> bool:
    return bool(hub_pid(site)) and site.startup_digest.read_text("utf-8") != configuration_digest(site)


def served_url(site: Installation) -> str:
    """The address of the running hub, which may have been started with other settings than today's."""
    return json.loads(site.addresses.read_bytes()).get("public", site.settings.url)


def note_served_url(site: Installation) -> None:
    """Release 0.2.0 did not save the address that it serves, so save it before the settings change."""
    if hub_pid(site):
        addresses = json.loads(site.addresses.read_bytes())
        write(site.addresses, json.dumps(addresses | {"public": served_url(site)}))


def describe(site: Installation) -> str:
    if not hub_pid(site):
        return "The hub is stopped."
    running = f"The hub is running at {served_url(site)}"
    if not is_out_of_date(site):
        return running
    moves = f", which moves it to {site.settings.url}" if served_url(site) != site.settings.url else ""
    return f"{running}\nIt keeps its old settings and programs until you run `restart`{moves}"


def choose_addresses(site: Installation) -> None:
    def free(ports: range) -> str:
        shuffled = random.sample(ports, len(ports))  # Two hubs may start at once, as at boot.
        found = (port for port in shuffled if port != site.settings.port and is_free(LOOPBACK, port))
        return f"http://{LOOPBACK}:{next(found)}"

    # Only root can listen below 1024, so no student can take the class page's port while it restarts.
    ports = {"hub": range(18_000, 19_000), "proxy": range(19_000, 20_000), "class": range(700, 850)}
    addresses = {part: free(each) for part, each in ports.items()}
    write(site.addresses, json.dumps(addresses | {"public": site.settings.url}))


def start(site: Installation) -> None:
    if hub_pid(site):
        return
    stop(site)  # A hub that crashed may have left its proxy and servers running.
    settings = site.settings
    # A killed proxy holds its port for a moment longer.
    wait_until(lambda: is_free(settings.listen, settings.port), 15)
    require_free(settings.listen, settings.port)
    choose_addresses(site)
    if site.log.exists():
        site.log.replace(site.log.with_suffix(".previous.log"))
    site.log.touch(0o600)  # Students' servers inherit the open file, and must not be able to read it.
    with site.log.open("ab") as log:
        hub = subprocess.Popen(
            [site.python, "-m", "jupyterhub", "--config", config_file(site)],
            cwd=site.private,
            env=site.environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            # The hub stops its services with SIGINT, which the children of a background job would ignore.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    site.startup_digest.write_text(configuration_digest(site), encoding="utf-8")
    site.pid_file.write_text(str(hub.pid), encoding="utf-8")
    ready = wait_until(lambda: hub.poll() is not None or b"is now running" in site.log.read_bytes(), 120)
    if not ready or hub.returncode is not None:
        stop(site)
        raise HubError(f"The hub did not start. {site.log} ends:\n{site.log.read_text('utf-8')[-2000:]}")


def hub_processes(site: Installation) -> list[int]:
    """The hub, its proxy and its services: root's programs that run from this folder, in private/."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            in_private = (process / "cwd").readlink() == site.private and process.stat().st_uid == 0
            command = (process / "cmdline").read_bytes().split(b"\0")[:3]
            installed_here = any(word.startswith(bytes(site.prefix) + b"/") for word in command)
            if in_private and installed_here and b"hub" not in command:  # `python -m hub` is the caller
                found.append(int(process.name))
    return found


def stop(site: Installation) -> None:
    """Stop the hub and the students' servers. Saved files stay as they are."""
    if pid := hub_pid(site):
        os.kill(pid, signal.SIGTERM)
        wait_until(lambda: not hub_pid(site), 90)
    kill_all([user.pw_uid for user in members(site).values()])
    for pid in hub_processes(site):
        kill(pid)
    wait_until(lambda: not hub_processes(site), 10)
    # At its next start JupyterHub would signal the saved proxy id, which may by then be another program's.
    for path in (site.pid_file, site.private / "jupyterhub-proxy.pid"):
        path.unlink(missing_ok=True)
