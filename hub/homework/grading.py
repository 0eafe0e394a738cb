"""Marking a whole class, with a worker process on each core. marker.py marks one notebook."""

import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import asdict
from pathlib import PurePosixPath
from typing import Any

from hub.homework.marker import mark_notebook
from hub.homework.nbgrader_sets import NotebookSet
from hub.homework.problem_set import ProblemSet
from hub.homework.releasing import load, version_of
from hub.homework.sandbox import Sandbox, sandbox_command
from hub.homework.storage import Released, Work
from hub.homework.submissions import cells_of

MAX_WORKERS = 8
_worker: dict[str, Any] = {}  # what a worker process keeps from one student to the next


def mark_work(work: Work, problem_set: ProblemSet | NotebookSet, prover: Sandbox) -> dict[str, Any]:
    """What is stored as the student's result."""
    result = {"edition": work.released.edition, "submission": "", "time": "", "marks": {}, "errors": []}
    if not (submission := work.counting()):
        return result
    files, folder = work.files(submission.id), PurePosixPath(submission.notebook).parent
    beside = {
        str(PurePosixPath(name).relative_to(folder)): content
        for name, content in files.items()
        if PurePosixPath(name).is_relative_to(folder) and name != submission.notebook
    }
    cells = cells_of(files[submission.notebook])
    with closing(Sandbox(prover.command, beside)) as sandbox:
        if isinstance(problem_set, NotebookSet):
            marked = problem_set.mark(cells, sandbox)
        else:
            copy = problem_set.copy(version_of(work, problem_set))
            marked = mark_notebook(copy, cells, sandbox, prover, work.earlier_editions())
    return result | asdict(marked) | {"submission": submission.id, "time": submission.time}


def _start(released: Released, problem_set: ProblemSet | NotebookSet, command: list[str]) -> None:
    _worker.update(released=released, problem_set=problem_set, prover=Sandbox(command))


def _mark(student: str) -> dict[str, Any]:
    return mark_work(_worker["released"].work(student), _worker["problem_set"], _worker["prover"])


def grade(released: Released, students: list[str]) -> Iterator[Work]:
    """Yields each student's work once its result is stored."""
    course, everyone = released.course, [released.work(student) for student in students]
    command = sandbox_command(course.folder, course.user, course.memory_mb)
    shared = (released, load(released.source), command)
    workers = max(1, min(len(os.sched_getaffinity(0)), MAX_WORKERS, len(students)))
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start, shared)
    try:
        for work, result in zip(everyone, pool.map(_mark, students), strict=True):
            work.save("result", result)
            yield work
    finally:
        pool.shutdown(cancel_futures=True)
