"""`launcher.py SOCKET MODULE ...` does what `python -m MODULE ...` does, without waiting for the imports.

It runs as the student. It asks preloader.py to start the program, passes signals on, and ends with it.
"""

import json
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import NoReturn

TIMEOUT_SECONDS = 40
PASSED_ON = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def ask(connection: socket.socket, address: str, command: list[str]) -> int:
    """The new process's id. Raises OSError or ValueError if the preloader is away or declines."""
    connection.settimeout(TIMEOUT_SECONDS)
    connection.connect(address)
    socket.send_fds(connection, [b"."], [0, 1, 2])
    request = {"command": command, "folder": os.getcwd(), "environment": dict(os.environ)}
    connection.sendall(json.dumps(request).encode() + b"\n")
    return int(connection.recv(20))


def launch(address: str, command: list[str]) -> NoReturn:
    connection = socket.socket(socket.AF_UNIX)
    signal.pthread_sigmask(signal.SIG_BLOCK, PASSED_ON)  # They wait until there is a program to get them.
    try:
        pid = ask(connection, address, command)
    except (OSError, ValueError):
        signal.pthread_sigmask(signal.SIG_UNBLOCK, PASSED_ON)
        # A kernel imports from its folder. A server must not, or a student's random.py would break it.
        os.execv(sys.executable, [sys.executable, "-m" if "kernel" in command[0] else "-Pm", *command])

    def pass_on(number: int, _: object = None) -> None:
        with suppress(ProcessLookupError):
            os.killpg(pid, number)

    for number in PASSED_ON:
        signal.signal(number, pass_on)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, PASSED_ON)
    connection.settimeout(None)
    connection.recv(1)  # It returns when the program has ended.
    pass_on(signal.SIGKILL)
    sys.exit()


if __name__ == "__main__":
    launch(sys.argv[1], sys.argv[2:])
