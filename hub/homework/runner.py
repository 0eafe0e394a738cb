"""Runs a student's cells inside the sandbox, and answers the marker's questions about them."""

import json
import linecache
import os
import pickle
import re
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


class Shell(InteractiveShell):
    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib inline` asks for this, and there is no screen."""

    def showtraceback(self, *arguments: Any, **named: Any) -> None:
        """IPython's tracebacks are slow, and nobody would see them."""


class Runner:
    """Each public method is a request that the marker can make."""

    def __init__(self) -> None:
        self.shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
        self.held: list[Any] = []  # functions and objects, which the marker refers to by their place
        self.answers: dict[str, Any] = {}

    def write(self, files: dict[str, bytes]) -> None:
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content)

    def run(self, code: str) -> tuple[str, list[str]]:
        """The cell's error, if any, and the questions that it answered."""
        result = self.shell.run_cell(code)
        error = result.error_before_exec or result.error_in_exec
        recorded = self.shell.user_ns.get("_recorded", {})
        self.answers |= recorded
        names = list(recorded)
        recorded.clear()
        return report(error) if error else "", names

    def answer(self, name: str) -> Any:
        return self.answers[name]

    def get(self, name: str) -> Any:
        if name not in self.shell.user_ns:
            raise NameError(f"name {name!r} is not defined")
        return self.shell.user_ns[name]

    def call(self, place: int, arguments: Any, named: Any) -> Any:
        return self.held[place](*arguments, **named)

    def attribute(self, place: int, name: str) -> Any:
        return getattr(self.held[place], name)

    def encode(self, value: Any) -> Any:
        pandas = sys.modules.get("pandas")
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or isinstance(value, str | int | float):
            return value
        if value is ...:
            return {"blank": None}
        if isinstance(value, tuple | list | set):
            kind = next(kind for kind in (tuple, list, set) if isinstance(value, kind))
            return {kind.__name__: [self.encode(part) for part in value]}
        if isinstance(value, dict):
            return {"dict": self.encode(list(value.items()))}
        if isinstance(value, complex):
            return {"complex": [value.real, value.imag]}
        if isinstance(value, np.ndarray):
            is_real = value.dtype.kind in "biuf" and value.dtype.itemsize <= 8
            return {"array": value.tolist() if is_real else self.encode(value.tolist())}
        if pandas and isinstance(value, pandas.DataFrame):
            return {"table": self.encode([value.to_numpy().tolist(), list(value.index), list(value.columns)])}
        if pandas and isinstance(value, pandas.Series):
            return {"series": self.encode([value.tolist(), list(value.index)])}
        if not callable(value) or hasattr(value, "__float__"):
            with suppress(Exception):  # fractions, and sympy's numbers and matrices
                array = np.asarray(value, dtype=float)
                return {"array": array.tolist()} if array.ndim else float(array)
        self.held.append(value)
        return {"function" if callable(value) else "object": len(self.held) - 1}


def report(error: BaseException) -> str:
    """The error, under the last line of the student's own code that led to it."""
    place = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        file, line = frame.f_code.co_filename, linecache.getline(frame.f_code.co_filename, number).strip()
        is_ours = frame.f_code.co_name in ("record", "_fault") or file.startswith(sys.prefix)
        if re.match(r"<ipython-input|" + re.escape(os.getcwd()), file) and not is_ours:
            place = f"line {number}: {line}\n"
    return (place + "".join(traceback.format_exception_only(error)).strip())[:2000]


def serve() -> None:
    sys.path[:0] = [os.getcwd(), *sys.argv[1:]]  # the student's own files, and `helpers`
    runner = Runner()
    from helpers import load  # noqa: F401  If this fails, it is the machine's fault and not the student's.

    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    for stream in range(3):  # What the student prints must not mix with the replies.
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    print("ready", file=replies, flush=True)
    while True:
        seconds, verb, *arguments = pickle.load(requests)
        signal.setitimer(signal.ITIMER_PROF, seconds)  # Processor time, so a busy machine costs no marks.
        try:
            reply = {"value": runner.encode(getattr(runner, verb)(*arguments))}
        except (Exception, SystemExit) as error:
            reply = {"error": report(error), "kind": type(error).__name__}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    serve()
