"""Handing out the course: from the instructor's last commit to the folder that students' servers read."""

import json
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.course.updates import Originals, digest
from hub.installation import CLONE, Installation
from hub.system import HubError, run, write


def git_in_clone(*arguments: str | Path) -> str:
    return run("git", "-c", f"safe.directory={CLONE}", "-C", CLONE, *arguments)


def check_notebook(text: str) -> None:
    """Raises ValueError, KeyError or TypeError unless it is a notebook whose cells an update can follow."""
    notebook = json.loads(text)
    if notebook["nbformat"] != 4 or not isinstance(notebook["metadata"], dict):
        raise ValueError("it is not in notebook format 4")
    for cell in notebook["cells"]:
        if cell["cell_type"] not in ("code", "markdown", "raw") or not isinstance(cell["metadata"], dict):
            raise ValueError("a cell is of no known kind")
        "".join(cell["source"])  # This fails unless the source is text.
    ids = [cell["id"] for cell in notebook["cells"] if "id" in cell]
    if len(set(ids)) < len(ids):
        raise ValueError("two cells have the same id")


def check_lessons() -> None:
    for name in git_in_clone("ls-tree", "-rz", "--name-only", "HEAD", "notebooks").split("\0"):
        try:
            if name.endswith(".ipynb"):
                check_notebook(git_in_clone("show", f"HEAD:{name}"))
        except (ValueError, KeyError, TypeError) as error:
            reason = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise HubError(
                f"{name} is not a valid notebook ({reason}), and nothing has changed. Mend it and commit."
            ) from None


def export_course(site: Installation) -> None:
    """Copy only the last commit, so that answers typed into the clone's notebooks never reach the class."""
    with TemporaryDirectory(dir=site.private) as scratch:
        new, archive = Path(scratch, "new"), Path(scratch, "course.tar")
        new.mkdir()
        git_in_clone("archive", "--output", archive, "HEAD")
        run("tar", "--extract", "--no-same-owner", "--no-same-permissions", "--file", archive, "-C", new)
        if site.course.exists():
            site.course.rename(Path(scratch, "old"))
        new.rename(site.course)
    if git_in_clone("--no-optional-locks", "status", "--porcelain", "notebooks", "helpers", "hub"):
        print("The clone has changes that are not committed. The class does not get those.")


def earlier_cells(site: Installation) -> dict[str, Originals]:
    """A digest of each cell that release 0.2.0 published here, to tell which cells a student edited."""
    git = ["git", f"--git-dir={site.prefix}/lessons.git"]
    found: dict[str, Originals] = {}
    listed = run(*git, "rev-list", "--objects", "--all") if (site.prefix / "lessons.git").exists() else ""
    for blob, _, name in (line.partition(" ") for line in listed.splitlines() if line.endswith(".ipynb")):
        with suppress(ValueError, KeyError, TypeError):  # That release published damaged notebooks too.
            for cell in json.loads(run(*git, "cat-file", "blob", blob))["cells"]:
                digests = found.setdefault(name, {}).setdefault(cell["id"], [])
                digests[:] = {*digests, digest(cell)}
    return found


def publish_lessons(site: Installation) -> bool:
    """False if nothing is new. lesson_contents.py then updates each student's copy."""
    stamp, edition = site.lessons / ".edition", git_in_clone("rev-parse", "HEAD:notebooks")
    if stamp.exists() and stamp.read_text("utf-8") == edition:
        return False
    with TemporaryDirectory(dir=site.prefix) as scratch:
        # A link stays a link, which students follow with their own rights.
        new = shutil.copytree(site.course / "notebooks", Path(scratch, "new"), symlinks=True)
        write(new / stamp.name, edition)
        write(new / ".earlier-cells.json", json.dumps({"version": 1, "lessons": earlier_cells(site)}))
        if site.lessons.exists():
            site.lessons.rename(Path(scratch, "old"))
        new.rename(site.lessons)
    return True
