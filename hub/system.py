"""What all of the hub shares: its error, and running programs, writing files, ports and waiting."""

import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


class HubError(Exception):
    """A request that cannot be met. The message gives the way out."""


def first_lines(lines: list[str], most: int) -> str:
    more = f"\n... and {len(lines) - most} more." if len(lines) > most else ""
    return "\n".join(lines[:most]) + more


def run(*command: str | Path, **options: Any) -> str:
    """A program's output, or a HubError with the end of its error message."""
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", **options)
    if done.returncode:
        shown = " ".join(map(str, command[:4]))
        raise HubError(f"`{shown} ...` failed:\n{(done.stderr or done.stdout)[-2000:].strip()}")
    return done.stdout


def write(path: Path, content: str | bytes, mode: int = 0o644) -> None:
    """Replace a file in one step. Its permissions are `mode` from the start."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.unlink(missing_ok=True)
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
    draft.replace(path)


@contextmanager
def one_at_a_time(folder: Path) -> Iterator[None]:
    """Wait for any other program that is changing the hub."""
    import fcntl  # Windows has none, and the roster's tests run there too.

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def is_free(address: str, port: int) -> bool:
    try:
        socket.create_server((address, port)).close()
    except OSError:
        return False
    return True


def require_free(address: str, port: int) -> None:
    if not is_free(address, port):
        raise HubError(f"Port {port} is in use, or {address} is not this machine. See --port and --listen.")


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not (met := bool(condition())) and time.monotonic() < deadline:
        time.sleep(0.1)
    return met
