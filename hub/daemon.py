"""Starting, stopping and asking the hub."""

import hashlib
import json
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from hub.accounts import members
from hub.installation import LOOPBACK, HubError, Installation, write
from hub.processes import end_all


def is_free(address: str, port: int) -> bool:
    try:
        socket.create_server((address, port)).close()
    except OSError:
        return False
    return True


def require_free(address: str, port: int) -> None:
    if not is_free(address, port):
        raise HubError(f"Port {port} is in use, or {address} is not this machine. See --port and --listen.")


def config_file(site: Installation) -> Path:
    return site.course / "hub/jupyterhub_config.py"


def hub_pid(site: Installation) -> int | None:
    """The running hub's process. A number left by a crash may now be another program's."""
    with suppress(OSError, ValueError):
        pid = int(site.pid_file.read_bytes())
        if bytes(config_file(site)) in Path(f"/proc/{pid}/cmdline").read_bytes():
            return pid
    return None


def ask(site: Installation, path: str, method: str = "GET") -> Any:
    """The hub's REST API. None if there is no such thing."""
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
    return sorted(user["name"] for user in ask(site, "users?state=active")) if hub_pid(site) else []


def fingerprint(site: Installation) -> str:
    """Of everything that the hub reads only when it starts."""
    files = [site.record, *site.private.glob("local_config.py"), *sorted(site.course.glob("hub/*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def is_out_of_date(site: Installation) -> bool:
    return bool(hub_pid(site)) and site.started_with.read_text(encoding="utf-8") != fingerprint(site)


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not (met := bool(condition())) and time.monotonic() < deadline:
        time.sleep(0.1)
    return met


def start(site: Installation) -> None:
    if hub_pid(site):
        return
    stop(site)  # whatever outlived a hub that crashed
    settings = site.settings
    # A killed proxy leaves the list of programs a moment before it lets go of its port.
    wait_until(lambda: is_free(settings.listen, settings.port), 15)
    require_free(settings.listen, settings.port)
    free = (port for port in range(18_000, 20_000) if port != settings.port and is_free(LOOPBACK, port))
    write(site.addresses, json.dumps({part: f"http://{LOOPBACK}:{next(free)}" for part in ("hub", "proxy")}))
    if site.log.exists():
        site.log.replace(site.log.with_suffix(".previous.log"))
    site.log.touch(0o600)  # servers inherit it, and could reopen it through /proc to read
    with site.log.open("ab") as log:
        hub = subprocess.Popen(
            [site.python, "-m", "jupyterhub", "--config", config_file(site)],
            cwd=site.private,
            env=site.environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            # A background job ignores SIGINT, and so would the services that the hub stops with it.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    site.started_with.write_text(fingerprint(site), encoding="utf-8")
    site.pid_file.write_text(str(hub.pid), encoding="utf-8")
    ready = wait_until(lambda: hub.poll() is not None or b"is now running" in site.log.read_bytes(), 120)
    if not ready or hub.returncode is not None:
        stop(site)
        raise HubError(f"The hub did not start. {site.log} ends:\n{site.log.read_text('utf-8')[-2000:]}")


def own_programs(site: Installation) -> list[int]:
    """The hub, its proxy and its services: root's programs that run from this folder, in private/."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            here = (process / "cwd").readlink() == site.private and process.stat().st_uid == 0
            command = (process / "cmdline").read_bytes().split(b"\0")[:3]
            if (
                here
                and b"hub" not in command
                and any(word.startswith(bytes(site.prefix) + b"/") for word in command)
            ):
                found.append(int(process.name))
    return found


def stop(site: Installation) -> None:
    """Stop the hub and the students' servers. Saved files stay as they are."""
    if pid := hub_pid(site):
        os.kill(pid, signal.SIGTERM)
        wait_until(lambda: not hub_pid(site), 90)
    end_all([user.pw_uid for user in members(site).values()])
    for pid in own_programs(site):
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not own_programs(site), 10)
    # JupyterHub would signal whatever process has the old proxy's number.
    for path in (site.pid_file, site.private / "jupyterhub-proxy.pid"):
        path.unlink(missing_ok=True)
