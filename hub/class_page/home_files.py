"""Reading from a student's home as root, without trusting what is there."""

import os
import pwd
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from itertools import islice

MAX_ENTRIES = 200  # Only so many of a folder's entries are looked at.


@contextmanager
def opened(user: pwd.struct_passwd, path: str) -> Iterator[int]:
    """The descriptor of a file or folder in the home. Each step must be the student's own, and no link."""
    with ExitStack() as stack:
        descriptor = os.open(user.pw_dir, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        stack.callback(os.close, descriptor)
        for step in path.split("/") if path else []:
            if step in ("", ".", "..") or "\0" in step:
                raise FileNotFoundError(path)
            # Without O_NONBLOCK, opening a named pipe would wait for ever.
            descriptor = os.open(step, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=descriptor)
            stack.callback(os.close, descriptor)
            if os.fstat(descriptor).st_uid != user.pw_uid:
                raise PermissionError(path)
        yield descriptor


def read_file(user: pwd.struct_passwd, path: str, max_bytes: int) -> bytes:
    """Raises OSError unless it is a plain file of the student's, and ValueError if it is too large."""
    with opened(user, path) as descriptor:
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            raise PermissionError(path)
        with open(descriptor, "rb", closefd=False) as file:
            content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise ValueError(f"It is larger than {max_bytes / 10**6:g} MB.")
    return content


def notebooks(user: pwd.struct_passwd, folder: str = "") -> dict[str, datetime]:
    """When each notebook was saved, in the home and in the folders directly inside it."""
    found: dict[str, datetime] = {}
    with suppress(OSError), opened(user, folder) as descriptor, os.scandir(descriptor) as entries:
        for entry in islice(entries, MAX_ENTRIES):
            path = f"{folder}/{entry.name}" if folder else entry.name
            if entry.name.startswith(".") or not entry.name.isprintable():
                continue
            if entry.is_dir(follow_symlinks=False) and not folder:
                found |= notebooks(user, path)
            elif entry.is_file(follow_symlinks=False) and entry.name.endswith(".ipynb"):
                # Unlike the time of the last write, this is one that a student cannot set.
                found[path] = datetime.fromtimestamp(entry.stat(follow_symlinks=False).st_ctime, UTC)
    return dict(sorted(found.items()))
