"""How long a class's homework takes to mark. Needs Linux and bubblewrap.

python benchmarks/homework.py [problem set] [students]
"""

import os
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from hub.homework.model_answers import model_answer  # noqa: E402
from hub.homework.problem_set import ProblemSet  # noqa: E402
from hub.homework.sheets import Sheet  # noqa: E402
from hub.homework.storage import Course  # noqa: E402


def timed(folder: Path, *words: str | Path) -> None:
    start = time.perf_counter()
    command = [sys.executable, "-m", "hub.homework", *words, "--folder", folder]
    subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    print(f"{words[0]}: {time.perf_counter() - start:.1f} s")


def main(name: str = "homework-02", students: str = "30") -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    print(f"{name}, {students} right notebooks in a zip, {len(os.sched_getaffinity(0))} cores")
    with TemporaryDirectory() as scratch:
        folder, roster, upload = (Path(scratch, each) for each in ("course", "roster.csv", "upload.zip"))
        roster.write_text("\n".join(["username", *(f"student{n}" for n in range(int(students)))]))
        timed(folder, "release", name, "--roster", roster)
        released = Course(folder).released(name)
        problem_set = ProblemSet(released.source)
        with zipfile.ZipFile(upload, "w") as archive:
            for work in released.everyone():
                copy = problem_set.copy(work.read("version"))
                answers = {each.name: model_answer(copy, each) for each in problem_set.questions}
                archive.writestr(f"{work.student}.ipynb", nbformat.writes(copy.notebook(answers)))
        timed(folder, "grade", name, upload)
        sheets = [Sheet(work) for work in released.everyone()]
        full = [all(line.points in (line.max_points, None) for line in sheet.lines) for sheet in sheets]
        print(f"Full marks, apart from those by hand: {sum(full)} of {len(full)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
