"""A folder or zip of notebooks from a course website, and whose each of them is."""

import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from hub.homework.storage import Files, Released, Submission, stamp
from hub.homework.submissions import MAX_BYTES, MAX_FILES, cells_of, is_junk, made_for, receive
from hub.roster import letters
from hub.system import HubError

# lovelaceada_LATE_1234_56789_homework-01-2.ipynb
CANVAS = re.compile(
    r"(?P<sender>(?:.*/)?(?P<name>[^_/]+)_(?P<late>LATE_)?(?P<id>\d+))_\d+_(?P<file>[^/]+)", re.I
)
# Ada Lovelace_1234_assignsubmission_file_/homework-01.ipynb, with or without the folder
MOODLE = re.compile(
    r"(?P<sender>(?:.*/)?(?P<name>[^/]+?)_(?P<id>\d+))_assignsubmission_[a-z]+_?/?(?P<file>.+)"
)


@dataclass
class Sender:
    """The files that came from one sender."""

    clues: list[tuple[str, str]]  # a roster heading ("" for the user name), and the sender's cell under it
    notes: list[str] = field(default_factory=list)
    readers: dict[str, Callable[[], bytes]] = field(default_factory=dict)

    def read(self) -> Files:
        files: Files = {}
        for name, read in self.readers.items():
            try:
                content = read()
                is_full = len(files) >= MAX_FILES or sum(map(len, files.values())) > 2 * MAX_BYTES
                if len(content) > MAX_BYTES or is_full:
                    raise ValueError("it is too large")
                files[name] = content
            except (OSError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
                self.notes.append(f"{name} was left out: {error}.")
        return files


def entries(upload: Path) -> Iterator[tuple[str, Callable[[], bytes]]]:
    """Each file's path and a way to read it. Nothing is unpacked to the disk, and no link is followed."""

    def from_disk(path: Path) -> bytes:
        if path.is_symlink() or not path.is_file():
            raise ValueError("it is not a plain file")
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)

    def from_zip(entry: zipfile.ZipInfo) -> bytes:
        with zipfile.ZipFile(upload) as archive, archive.open(entry) as file:
            return file.read(MAX_BYTES + 1)

    if upload.is_dir():
        for path in sorted(upload.rglob("*")):
            if path.is_symlink() or not path.is_dir():
                yield path.relative_to(upload).as_posix(), partial(from_disk, path)
    elif upload.suffix == ".ipynb" and upload.exists():
        yield upload.name, partial(from_disk, upload)
    elif zipfile.is_zipfile(upload):
        with zipfile.ZipFile(upload) as archive:
            for entry in (entry for entry in archive.infolist() if not entry.is_dir()):
                parts = [part for part in re.split(r"[/\\]", entry.filename) if part not in ("", ".", "..")]
                yield "/".join(parts), partial(from_zip, entry)
    else:
        raise HubError(f"{upload} is not a folder, a zip or a notebook.")


def sender_of(path: str, user_names: Collection[str]) -> tuple[str, str, Sender]:
    """The start of the path, which names the sender; the file's own name; and what is known of the sender."""
    parts = PurePosixPath(path).parts
    # A folder with a user name comes first, unless it lies in a Moodle submission: a student made that one.
    for depth, folder in enumerate(parts[:-1], 1):
        if "_assignsubmission_" in folder:
            break
        if folder.lower() in user_names:
            return "/".join(parts[:depth]), "/".join(parts[depth:]), Sender([("", folder.lower())])
    if found := MOODLE.fullmatch(path):
        clues = [("identifier", f"Participant {found['id']}"), ("fullname", found["name"])]
        return found["sender"], found["file"], Sender(clues)
    if found := CANVAS.fullmatch(path):
        notes = ["Canvas says that it was late."] if found["late"] else []
        # Canvas numbers a file that is sent again, and Python could not import it by that name.
        file = re.sub(r"-\d+(?=\.py$)", "", found["file"])
        return found["sender"], file, Sender([("id", found["id"]), ("student", found["name"])], notes)
    return path, parts[-1], Sender([("", PurePosixPath(path).stem.lower())])


def by_sender(upload: Path, user_names: Collection[str]) -> dict[str, Sender]:
    senders: dict[str, Sender] = {}
    for path, read in entries(upload):
        if not is_junk(path):
            prefix, file, new = sender_of(path, user_names)
            sender = senders.setdefault(prefix, new)
            if file in sender.readers:
                sender.notes.append(f"Two files are called {file}, and {path} was taken.")
            sender.readers[file] = read
    return senders


def identify(clues: list[tuple[str, str]], students: dict[str, dict[str, str]]) -> str:
    """The one student whom the website's name for a file fits, or ""."""
    for heading, clue in clues:
        fitting = []
        for name, row in students.items():
            cells = {letters(key): letters(cell) for key, cell in row.items()}
            surname = cells.get("lastname") or cells.get("surname", "")
            cells.setdefault("fullname", cells.get("firstname", "") + surname)
            fits = (cells.get(heading) == letters(clue) != "") if heading else name == clue
            if fits:
                fitting.append(name)
        if len(fitting) == 1:
            return fitting[0]
    return ""


def named_inside(files: Files) -> str:
    owners = set()
    for content in files.values():
        with suppress(ValueError):
            owners.add(made_for(cells_of(content))[1])
    owners.discard("")
    return owners.pop() if len(owners) == 1 else ""


def take_in(released: Released, upload: Path) -> list[str]:
    """Keep each sender's files as a submission. Returns a sentence for each who cannot be placed."""
    students, unplaced = released.course.students, []
    senders = by_sender(upload, students)
    if not senders:
        raise HubError(f"{upload} has no files.")
    # The website knows who sent a file. The name inside it is only what the sender left there.
    known = {sender: identify(each.clues, students) for sender, each in senders.items()}
    inside = {sender: named_inside(each.read()) for sender, each in senders.items() if not known[sender]}
    for sender, each in senders.items():
        student = known[sender] or inside[sender]
        rivals = [other for other in known if other != sender and known[other] == student]
        if not known[sender]:
            rivals += [other for other in inside if other != sender and inside[other] == student]
        if student not in students:
            unplaced.append(f"{sender}: neither its name nor its contents fit a student on the roster.")
        elif rivals:
            unplaced.append(f"{sender}: it and {rivals[0]} both seem to be {student}'s.")
        else:
            files = each.read()
            submission = Submission(stamp(), sender, uploaded=True, notes=list(dict.fromkeys(each.notes)))
            receive(released.work(student), submission, files)
    return unplaced
