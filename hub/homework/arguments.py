"""The homework commands' arguments, with a hub or without. Only the standard library is used."""

import argparse
import os
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

COMMANDS = ("release", "due", "grade", "show", "change", "marks", "backup", "restore")


def deadline(text: str) -> datetime | None:
    """A date alone means the end of that day."""
    if text.strip() in ("", "none"):
        return None
    try:
        return datetime.fromisoformat(text.strip() if ":" in text else f"{text.strip()} 23:59:59.999999")
    except ValueError:
        advice = f'Write {text!r} as "2030-03-01 17:00", 2030-03-01 or none.'
        raise argparse.ArgumentTypeError(advice) from None


def path(text: str) -> Path:
    return Path(os.path.abspath(os.path.expanduser(text)))


def add_commands(add: Callable[[str, str], argparse.ArgumentParser], on_hub: bool) -> None:
    def about_a_set(command: str, purpose: str) -> Callable[..., object]:
        option = add(command, purpose).add_argument
        option("name", help="the problem set")
        return option

    due = {"type": deadline, "default": argparse.SUPPRESS, "help": '"2030-03-01 17:00" local time, or none'}
    option = about_a_set("release", "make each student's copy of a problem set, given by name or by path")
    option("--afresh", action="store_true", help="draw the data again, if nobody has handed in yet")
    if on_hub:
        option("--due", **due)
        option = about_a_set("due", "set the deadline, or one student's extension")
        option("due", **due)
        option("--student", default="")
    else:
        option("--roster", type=path, help="a class list, or a course website's export; it is remembered")
        option("--column", default="", help="the heading of the user names, if it is not found")
    option = about_a_set("grade", "mark a problem set, and write the feedback")
    option("upload", type=path, nargs="?", help="a folder or zip of notebooks from a course website")
    option("--student", default="", help="mark only this student")
    if on_hub:
        option("--due", **due)
    option = about_a_set("show", "list who has handed in, or one student's marks and answers")
    option("student", nargs="?", default="")
    option = about_a_set("change", "give a mark or a comment by hand; with neither, take both back")
    option("student")
    option("question")
    option("points", type=float, nargs="?")
    option("--comment")
    option = add("marks", "print the marks as CSV").add_argument
    option("names", nargs="*", help="the problem sets; all of them if none is named")
    option("--website", action="store_true", help="a row for each student, for a course website to import")
    option("--roster", type=path, help="the same, with the identifying columns of this export")
    add("backup", "save the seed, submissions and marks in a new zip").add_argument("file", type=path)
    add("restore", "start from such a zip").add_argument("file", type=path)
