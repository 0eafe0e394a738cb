"""An nbgrader exchange for each student, and collecting from it without trusting what is there.

In nbgrader's shared exchange, submissions are readable by anyone who learns their names, students state
their own names and times, and the collector follows their links.
"""

import os
import stat
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from hub.accounts import students
from hub.installation import Installation

COURSE = "least-squares"  # as in nbgrader_config.py
MAX_BYTES = 20 * 10**6


class Submission(NamedTuple):
    time: datetime
    folder: Path


def folder_of(site: Installation, student: str, part: str) -> Path:
    return site.exchange / student / COURSE / part


def open_for_everyone(site: Installation) -> None:
    for name, user in students(site).items():
        # nbgrader insists on a root that the student can write to. The sticky bit protects what is in it.
        root, inbound = site.exchange / name, folder_of(site, name, "inbound")
        root.mkdir(0o700, exist_ok=True)
        inbound.mkdir(0o700, parents=True, exist_ok=True)
        folder_of(site, name, "feedback").mkdir(exist_ok=True)
        with suppress(FileExistsError):
            folder_of(site, name, "outbound").symlink_to(site.released)
        os.chown(inbound, user.pw_uid, user.pw_gid)
        os.chown(root, 0, user.pw_gid)
        root.chmod(0o1770)


def submissions(site: Installation, student: str, problem_set: str) -> list[Submission]:
    """Newest first, by the time at which the notebook last changed on disk, which no student can set."""
    found = []
    for folder in folder_of(site, student, "inbound").glob(f"*+{problem_set}+*"):
        with suppress(OSError):
            changed = (folder / f"{problem_set}.ipynb").lstat().st_ctime
            found.append(Submission(datetime.fromtimestamp(changed, UTC), folder))
    return sorted(found, reverse=True)


def read_own_file(path: Path, uid: int) -> bytes:
    """Only a plain file that the student owns, so that no link leads to somebody else's answers."""
    with open(
        path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK)
    ) as file:
        found = os.fstat(file.fileno())
        if not stat.S_ISREG(found.st_mode) or found.st_uid != uid:
            raise ValueError(f"{path.name} is not a file of the student's own")
        if found.st_size > MAX_BYTES:
            raise ValueError(f"{path.name} is larger than {MAX_BYTES // 10**6} MB")
        return file.read(MAX_BYTES)
