"""`python -m hub.homework`: hand out and mark problem sets on a machine with no hub."""

import argparse
import os
import sys
from pathlib import Path

import nbformat

from hub.homework import arguments
from hub.homework.faults import find_faults
from hub.homework.model_answers import model_answer
from hub.homework.problem_set import ProblemSet, in_an_empty_folder
from hub.homework.storage import Course
from hub.system import HubError, first_lines, one_at_a_time

TRIAL_CLASS = 30


def parse_arguments(words: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m hub.homework", description="Homework with no hub.")
    subcommands = parser.add_subparsers(dest="command", required=True)

    def add(name: str, purpose: str) -> argparse.ArgumentParser:
        command = subcommands.add_parser(name, help=purpose, description=purpose)
        folder = "where the seed, the submissions and the marks are kept (%(default)s)"
        command.add_argument("--folder", type=arguments.path, default="~/matrix-ols-homework", help=folder)
        return command

    arguments.add_commands(add, on_hub=False)
    trial = subcommands.add_parser("try", help="look for faults in a problem set's file")
    trial.add_argument("file", type=arguments.path)
    trial.add_argument("--out", type=arguments.path, help="a folder for one blank and one solved notebook")
    return parser.parse_args(words)


def try_set(path: Path, out: Path | None) -> None:
    if path.suffix != ".py":
        raise HubError("`try` takes the path of a .py file, such as hub/problem-sets/homework-01.py.")
    problem_set = ProblemSet(path)
    copies = [problem_set.copy(problem_set.draw("trial", f"student{n + 1}")) for n in range(TRIAL_CLASS)]
    if out:
        out.mkdir(parents=True, exist_ok=True)
        answers = {each.name: model_answer(copies[0], each) for each in problem_set.questions}
        nbformat.write(copies[0].notebook(), out / f"{problem_set.name}-blank.ipynb")
        nbformat.write(copies[0].notebook(answers), out / f"{problem_set.name}-solved.ipynb")
    if found := list(dict.fromkeys(find_faults(copies))):
        raise HubError(first_lines(found, 10))
    print(f"No faults in {TRIAL_CLASS} students' copies.")


def main(words: list[str] | None = None) -> None:
    request = parse_arguments(words)
    try:
        if request.command == "try":
            with in_an_empty_folder():
                return try_set(request.file, request.out)
        if sys.platform != "linux":
            raise HubError("Handing out and marking need Linux. `try` works anywhere.")
        from hub.homework import commands

        if request.command in ("release", "restore"):
            os.makedirs(request.folder, 0o700, exist_ok=True)
        elif not (request.folder / "course.json").exists():
            raise HubError(f"There is no homework in {request.folder}. Run `release`, or give its --folder.")
        with one_at_a_time(request.folder):
            commands.run(Course(request.folder), request)
    except (HubError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to carry on.")


if __name__ == "__main__":
    main()
