"""An nbgrader exchange folder for each student, through which homework is fetched and handed in.

In nbgrader's shared exchange, submissions are readable by anyone who learns their names, students state
their own names and times, and the collector follows their links.
"""

import os
from pathlib import Path

from hub.accounts import users
from hub.installation import Installation

COURSE = "least-squares"  # as in nbgrader_config.py


def folder_of(site: Installation, student: str, part: str) -> Path:
    return site.exchange / student / COURSE / part


def create_folders(site: Installation) -> None:
    for name, user in users(site).items():
        # nbgrader insists on a root that the student can write to. The sticky bit protects its folders.
        root, inbound = site.exchange / name, folder_of(site, name, "inbound")
        root.mkdir(0o700, exist_ok=True)
        inbound.mkdir(0o700, parents=True, exist_ok=True)
        folder_of(site, name, "feedback").mkdir(exist_ok=True)
        outbound = folder_of(site, name, "outbound")
        if outbound.is_symlink():  # In release 0.2.0 everyone fetched from one folder.
            outbound.unlink()
        outbound.mkdir(exist_ok=True)
        os.chown(inbound, user.pw_uid, user.pw_gid)
        os.chown(root, 0, user.pw_gid)
        root.chmod(0o1770)
