"""Homework on a hub: it goes out and comes in through each student's nbgrader exchange."""

import os
import stat
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path, PurePosixPath

from hub import accounts, exchange
from hub.homework.storage import Course, Files, Released, Submission, Work, stamp
from hub.homework.submissions import MAX_BYTES, MAX_FILES, is_junk, receive
from hub.installation import Installation
from hub.people import People
from hub.system import write

MAX_SUBMISSIONS = 100  # for one student and problem set
SECRET = "submission_secret.txt"


class HubCourse(Course):
    def __init__(self, site: Installation) -> None:
        site.grading.mkdir(0o700, exist_ok=True)
        super().__init__(site.grading)
        self.site, self.accounts = site, accounts.students(site)
        self.user, self.memory_mb = site.grader, site.settings.memory_mb
        addresses = {name: address for address, name in People.of(site).addresses.items()}
        self.students = {name: {"username": name, "email": addresses.get(name, "")} for name in self.accounts}

    def copy_of(self, work: Work) -> Path:
        name = work.released.name
        return exchange.folder_of(self.site, work.student, "outbound") / name / f"{name}.ipynb"

    def collect(self, released: Released) -> None:
        for work in released.everyone():
            inbound = exchange.folder_of(self.site, work.student, "inbound")
            known = {(each.origin, each.time) for each in work.submissions()}
            folders = sorted(inbound.glob(f"*+{released.name}+*"), reverse=True)
            for folder in folders[:MAX_SUBMISSIONS]:
                submission, files = Submission("", printable(folder.name)), {}
                uid = self.accounts[work.student].pw_uid
                try:
                    if (submission.origin, last_change(folder)) in known:
                        continue
                    files = read_own_files(folder, uid, submission.notes)
                    submission.time = last_change(folder)  # A change made during the reading counts too.
                except OSError as error:
                    submission.time = stamp()
                    submission.notes.append(f"It could not be read: {error.strerror}.")
                    files = {}
                if len(folders) > MAX_SUBMISSIONS:
                    submission.notes.append(f"Only the last {MAX_SUBMISSIONS} submissions were collected.")
                receive(work, submission, files)

    def give_back(self, work: Work, pages: dict[str, str]) -> None:
        from nbgrader.utils import notebook_hash

        folder = exchange.folder_of(self.site, work.student, "feedback")
        for submission_id, page in reversed(pages.items()):
            files = work.files(submission_id)
            # nbgrader looks for a page for each notebook, under a name made from the submission's secret.
            if secret := files.get(SECRET, b"").decode(errors="replace"):
                for name in (PurePosixPath(name).stem for name in files if name.endswith(".ipynb")):
                    write(folder / f"{notebook_hash(secret=secret, notebook_id=name)}.html", page)


def printable(name: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in name)


def walk(folder: Path) -> Iterator[tuple[str, str, int]]:
    """Each file's path inside the folder, its name, and its own folder's descriptor. No link is followed."""
    if not stat.S_ISDIR(folder.lstat().st_mode):
        return
    for place, inner, names, descriptor in islice(os.fwalk(folder), MAX_FILES):
        inner[:] = sorted(name for name in inner if not is_junk(name) and name != "feedback")
        for name in sorted(names, key=lambda name: (not name.endswith((".ipynb", SECRET)), name)):
            if not is_junk(name):
                yield printable(str(Path(place, name).relative_to(folder))), name, descriptor


def last_change(folder: Path) -> str:
    """The time of a submission. It is the file system's, which no student can set."""
    times = [folder.lstat().st_ctime]
    for _, name, descriptor in islice(walk(folder), MAX_FILES):
        times += [os.fstat(descriptor).st_ctime, os.lstat(name, dir_fd=descriptor).st_ctime]
    return stamp(datetime.fromtimestamp(max(times), UTC))


def read_own_files(folder: Path, uid: int, notes: list[str]) -> Files:
    """Only plain files that the student owns, so that no link leads to somebody else's answers."""
    files: Files = {}
    plain_only = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK  # Opening a named pipe would wait for ever.
    for count, (path, name, descriptor) in enumerate(walk(folder)):
        if count == MAX_FILES or sum(map(len, files.values())) > 2 * MAX_BYTES:
            notes.append(f"{path} and later files were left out: the submission is too large.")
            break
        try:
            with open(os.open(name, plain_only, dir_fd=descriptor), "rb") as file:
                found = os.fstat(file.fileno())
                if not stat.S_ISREG(found.st_mode) or found.st_uid != uid:
                    raise PermissionError
                if found.st_size > MAX_BYTES:
                    notes.append(f"{path} was left out: it is larger than {MAX_BYTES // 10**6} MB.")
                else:
                    files[path] = file.read(MAX_BYTES)
        except OSError:
            notes.append(f"{path} was left out: it is not a plain file of the student's own.")
    return files
