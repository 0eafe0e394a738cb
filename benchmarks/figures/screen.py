"""A virtual screen with a real pointer, whose pixels are read straight from memory."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from Xlib import X
from Xlib.display import Display
from Xlib.ext.xtest import fake_input

WIDTH, HEIGHT = 1280, 1000
Box = tuple[int, int, int, int]
Point = tuple[float, float]


class Screen:
    def __init__(self, name: str, file: Path) -> None:
        self.name, self.display = name, Display(name)
        # The pixels are the last thing in Xvfb's file.
        offset = file.stat().st_size - 4 * WIDTH * HEIGHT
        self.pixels = np.asarray(np.memmap(file, "<u4", "r", offset, (HEIGHT, WIDTH)))

    def move(self, point: Point) -> None:
        fake_input(self.display, X.MotionNotify, x=round(point[0]), y=round(point[1]))
        self.display.flush()

    @contextmanager
    def pressed(self) -> Iterator[None]:
        for event in X.ButtonPress, X.ButtonRelease:
            fake_input(self.display, event, 1)
            self.display.flush()
            if event == X.ButtonPress:
                yield

    def changes(self, box: Box, tick: Callable[[float], bool], quiet: float) -> list[float]:
        """When the box changed, in seconds. Calls tick(now) until it is False and the box is quiet."""
        left, top, width, height = box
        region = self.pixels[top : top + height : 3, left : left + width]
        seen, times, began = region.copy(), [], perf_counter()
        while (now := perf_counter() - began) < 20:
            if not tick(now) and times and now > times[-1] + quiet:
                return times
            if (region != seen).any():
                seen = region.copy()
                times.append(perf_counter() - began)
            time.sleep(0.0006)
        raise TimeoutError("The picture did not respond.")

    def latency(self, box: Box, point: Point, quiet: float = 0.25) -> float:
        """Milliseconds from one move of the pointer to the last pixel that it changes."""
        moves = [point]
        return 1000 * self.changes(box, lambda _: bool(moves and self.move(moves.pop())), quiet)[-1]

    def frame_rate(self, box: Box, path: Sequence[Point], seconds: float = 2) -> float:
        """Frames a second while the pointer follows a path."""
        left = list(zip(np.linspace(0, seconds, len(path)), path, strict=True))

        def tick(now: float) -> bool:
            if left and now >= left[0][0]:
                self.move(left.pop(0)[1])
            return bool(left)

        times = np.array(self.changes(box, tick, 0.4))
        # One frame can be caught twice while it is being copied to the screen.
        return float((np.diff(times[times <= seconds], prepend=0) > 0.004).sum() / seconds)


def box_of(locator: Any) -> Box:
    """Where a page's element is on the screen."""
    edge = "(outerWidth - innerWidth) / 2"
    frame = f"[screenX + {edge}, screenY + outerHeight - innerHeight - {edge}]"
    (x, y), box = locator.page.evaluate(frame), locator.bounding_box()
    return round(x + box["x"]), round(y + box["y"]), round(box["width"]), round(box["height"])


@contextmanager
def virtual_screen(folder: Path) -> Iterator[Screen]:
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-nocursor", "-fbdir", os.fspath(folder)]
    command += ["-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        try:
            yield Screen(":" + xvfb.stdout.readline().strip(), folder / "Xvfb_screen0")
        finally:
            xvfb.terminate()
