"""Imports what every student's server, or every kernel, needs, and forks a copy for each that starts.

Imports are most of the cost of a login and of Run All. This way a class pays for them once, and shares
their memory. launcher.py sends the requests. This process never sees a student's data: it forks first, and
the copy takes the caller's user id before it reads the request.
"""

import fcntl
import gc
import json
import multiprocessing
import os
import re
import resource
import runpy
import signal
import socket
import struct
import sys
import sysconfig
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module

from hub.accounts import users
from hub.installation import Installation
from hub.processes import rank_below_the_hub

# Only libraries that remember nothing about the user who imports them. That leaves out matplotlib, helpers
# and the server itself, which note the home folder or read its settings.
MODULES = {
    "server": """aiohttp anyio.to_thread httpx httpx2 requests tornado.websocket websocket
        babel.dates jinja2.ext json5 jupyter_builder.jlpm jupyter_events terminado
        IPython.core.interactiveshell ipykernel.kernelspec jupyter_server.base.handlers nbconvert
        jupyterhub.log nbgrader.exchange""",
    "kernel": """ipykernel.kernelapp anywidget filelock lark mistune
        numpy.random pandas scipy.linalg scipy.special formulaic sympy""",
}
# These take effect when Python or a library starts, so a caller with other values is declined.
READ_AT_START = re.compile(
    r"(PYTHON|LD_|MALLOC_|LC_|NPY_|PANDAS_|SYMPY_|JUPYTERHUB_XSRF_).*|.*_THREADS|LANG|TZ|JUPYTER_PLATFORM_DIRS"
)
LIMITS = [getattr(resource, name) for name in dir(resource) if name.startswith("RLIMIT_")]


def start_settings(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if READ_AT_START.fullmatch(name)}


def packages_stamp() -> int:
    return os.stat(sysconfig.get_path("purelib")).st_mtime_ns


def serve(site: Installation, kind: str) -> socket.socket:
    """Returns only in a forked copy, with its connection to the launcher."""
    started_with, stamp = dict(os.environ), packages_stamp()
    del os.environ["PYTHONPATH"]
    sys.path[:] = [folder for folder in sys.path if not folder.startswith(str(site.private))]
    address = site.preloader(kind)
    address.unlink(missing_ok=True)
    # Listening comes first, so that a launcher that connects during the imports waits for them.
    with socket.create_server(str(address), family=socket.AF_UNIX, backlog=1000) as listener:
        address.chmod(0o666)
        for name in MODULES[kind].split():
            with suppress(ModuleNotFoundError):
                import_module(name)
        gc.freeze()  # A collection would write to every object, and so undo the sharing.
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while True:
            connection, _ = listener.accept()
            if packages_stamp() != stamp:  # pip has changed the packages, so import them again.
                os.execve(sys.executable, sys.orig_argv, started_with)
            if not os.fork():
                return connection
            connection.close()


def become_caller(site: Installation, connection: socket.socket) -> None:
    """Take the caller's identity, as Linux reports it, and their limits."""
    pid, uid, _ = struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    user = next((user for user in users(site).values() if user.pw_uid == uid), None)
    if not user:
        sys.exit()
    rank_below_the_hub()
    os.initgroups(user.pw_name, user.pw_gid)
    os.setgid(user.pw_gid)
    os.setuid(uid)
    os.umask(0o077)
    for kind in LIMITS:
        resource.setrlimit(kind, resource.prlimit(pid, kind))


def take_request(connection: socket.socket) -> list[str]:
    """Take on the launcher's streams, folder and environment, and return its command."""
    _, streams, _, _ = socket.recv_fds(connection, 1, 3)
    with connection.makefile("rb") as file:
        request = json.loads(file.readline())
    if start_settings(request["environment"]) != start_settings(os.environ):
        sys.exit()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["environment"])
    return request["command"]


def tie_to_launcher(connection: socket.socket) -> None:
    """A launcher cannot pass SIGKILL on, so Linux is asked to send it here when the connection closes."""
    os.setsid()
    os.register_at_fork(after_in_child=connection.close)
    fcntl.fcntl(connection, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(connection, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(connection, fcntl.F_SETFL, os.O_ASYNC)
    connection.sendall(b"%d" % os.getpid())


def start_afresh() -> None:
    """Reset what a newly started Python would not share with the preloader, such as random seeds."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    multiprocessing.current_process().authkey = os.urandom(32)
    if random := sys.modules.get("numpy.random"):
        random.seed()
    if pandas := sys.modules.get("pandas"):
        pandas.set_option("display.max_columns", 20)  # With no IPython running, it set up for a terminal.


if __name__ == "__main__":
    site = Installation.from_environment()
    try:
        connection = serve(site, sys.argv[1])
    except KeyboardInterrupt:
        sys.exit()
    become_caller(site, connection)
    sys.argv = take_request(connection)
    tie_to_launcher(connection)
    start_afresh()
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
