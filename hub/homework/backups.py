"""One zip of everything that the marks depend on."""

import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from hub.homework.storage import Course, read_json
from hub.system import HubError


def back_up(course: Course, target: Path) -> None:
    if not course.names():
        raise HubError("No problem set has been released, so there is nothing to back up.")
    for name in course.names():
        course.collect(course.released(name))
    # It holds the seed and the answers, so only its owner may read it.
    target.touch(0o600, exist_ok=False)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in [course.folder / "course.json", *sorted(course.folder.glob("sets/**/*"))]:
            archive.write(path, path.relative_to(course.folder))


def restore(course: Course, backup: Path) -> None:
    if course.names():
        raise HubError(f"{course.folder} has problem sets. Move it away first: nothing is overwritten.")
    with TemporaryDirectory(dir=course.folder) as scratch:
        try:
            with zipfile.ZipFile(backup) as archive:
                archive.extractall(scratch)
        except zipfile.BadZipFile as error:
            raise HubError(f"{backup} is damaged, or is not a zip. {error}") from None
        if "seed" not in read_json(Path(scratch, "course.json")):
            raise HubError(f"{backup} is not a backup of homework.")
        for name in ("course.json", "sets"):
            Path(scratch, name).rename(course.folder / name)
