"""Figures saved as files, for a page with no kernel. helpers/course/web/static/recorded.js plays them."""

import json
import math
import zlib
from base64 import b64encode
from itertools import islice, product
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np

from helpers.figures.frames import FrameSource
from helpers.figures.widget import live_figures

Json = dict[str, Any]
MOST_FRAMES, MOST_BYTES, MOST_SECONDS = 20_000, 4_500_000, 20  # A figure gets fewer stops until it fits.
FILE_FRAMES, FILE_BYTES = 80, 80_000
POINT_BITS, LINE_BITS, VALUE_BITS = 20, 12, 30  # Points and cells can be read off. Lines are only seen.


def record(folder: str) -> None:
    """Give each open figure a folder of files, with a frame for every setting of its controls."""
    for widget in live_figures():
        source, files = widget._source, Path(folder, widget._stand_in.name)
        coarse = _fitted(source, 0)[1]
        if len(coarse) > MOST_FRAMES:  # Menus cannot be thinned, so this figure stays a still.
            continue
        began, trial = process_time(), coarse[:: math.ceil(len(coarse) / 40)]
        size = len(_script([_frame(source, at) for at in trial])) / len(trial)
        seconds = (process_time() - began + 1e-3) / len(trial)
        controls, settings = _fitted(source, min(MOST_FRAMES, MOST_BYTES / size, MOST_SECONDS / seconds))
        per_file = min(FILE_FRAMES, math.ceil(FILE_BYTES / size))
        setup: Json = source.setup | {"controls": controls, "perFile": per_file, "colors": widget._colors}
        files.mkdir()
        (files / "opening.js").write_bytes(_script([setup.pop("opening") | setup]))
        for first in range(0, len(settings), per_file):
            frames = [_frame(source, at) for at in settings[first : first + per_file]]
            (files / f"{first // per_file}.js").write_bytes(_script(frames))


def _fitted(source: FrameSource, most: float) -> tuple[list[Json], list[Any]]:
    """The finest controls that have at most so many settings, or else the coarsest, and those settings."""
    best: list[Json] = []
    for stops in np.unique(np.geomspace(2, 1001, 60).astype(int)).tolist():
        controls = [_thinned(source, i, stops) for i in range(len(source.controls))]
        if best and math.prod(len(control["recorded"]) for control in controls) > most:
            break
        best = controls
    return best, list(islice(product(*(control["recorded"] for control in best)), MOST_FRAMES + 1))


def _thinned(source: FrameSource, index: int, most: int) -> Json:
    """A control with about `most` stops. A dragged point gets so many along each axis."""
    setup: Json = source.setup
    spec, start, opening = setup["controls"][index], setup["start"][index], setup["opening"]
    if spec["kind"] == "slider" and len(stops := spec["stops"]) > 1:
        # Counting steps from zero keeps the round values, which a lesson is likely to ask for.
        every, first = math.ceil(len(stops) / most), round(stops[0] / (stops[1] - stops[0]))
        kept = sorted({start, stops[0], stops[-1], *stops[-first % every :: every]})
        texts = map(list(source.controls.values())[index].reading, kept)
        return spec | {"stops": kept, "recorded": kept, "texts": list(texts), "thinned": every > 1}
    if spec["kind"] == "drag":
        panel = next(p for p in opening["frames"][0]["panels"] for m in p["marks"] if m.get("drag") == index)
        homes = list(source.controls.values())[index].value(start).reshape(2, -1).T
        counts = [min(most, 120) if name in spec["along"] else 1 for name in "xy"]
        grids = [list(map(_lines, opening["layouts"][panel["axes"]]["axes"], counts, home)) for home in homes]
        moves = [[[i, x, y]] for i, grid in enumerate(grids) for x, y in product(*grid)]
        return spec | {"grids": grids, "recorded": [start, *moves]}
    presses = list(range(start, start + np.clip(most // 3, 3, 12))) if spec["kind"] == "button" else []
    return spec | {"recorded": presses or spec["stops"] or [start]}


def _lines(axis: Json, count: int, home: float) -> list[float]:
    """Places along one axis. They include the point's own, so that it can move straight along the other."""
    low, high = sorted(axis["limits"])
    places = (np.geomspace if axis["log"] else np.linspace)(low, high, 2 * count + 1)[1::2]
    places[abs(places - home).argmin()] = home
    return places.tolist()


def _frame(source: FrameSource, at: tuple[Any, ...]) -> Json:
    """Python's reply for one setting, with the axes for when it is let go, and without unseen digits."""
    reply: Json = source.answer([list(at)]) | {"settled": source.settle(list(at)), "cost": 0}
    words = np.frombuffer(reply["buffer"], "<u8")
    dropped = np.full_like(words, 52)
    for panel in reply["frames"][0]["panels"]:
        limits = [axis["limits"] for axis in reply["layouts"][panel["axes"]]["axes"]]
        far_from_zero = max(0, *(math.frexp(high / (high - low))[1] for low, high in limits))
        for mark in panel["marks"]:
            seen = far_from_zero + (POINT_BITS if mark["kind"] == "points" else LINE_BITS)
            needs = [(place, seen) for place in mark["coords"]]
            needs += [(place, VALUE_BITS) for place in mark["extras"].values()]
            for (own, start, length, is_text), needed in needs:  # Other arrays are in the opening.
                part = dropped[start // 8 : (start + own * length + 7) // 8]
                part[:] = np.minimum(part, 0 if is_text else max(52 - needed, 0))
    half = (np.uint64(1) << dropped) >> 1
    return reply | {"buffer": (((words + half) >> dropped) << dropped).tobytes()}


def _script(replies: list[Json]) -> bytes:
    """A page that is opened from a folder can load scripts, and no other kind of data."""
    header = json.dumps([reply | {"buffer": len(reply["buffer"])} for reply in replies], default=float)
    # All the numbers' first bytes, then all their second bytes, and so on, compress far better.
    numbers = np.frombuffer(b"".join(reply["buffer"] for reply in replies), np.uint8).reshape(-1, 8).T
    parts = tuple(b64encode(zlib.compress(part)) for part in (header.encode(), numbers.tobytes()))
    return b'document.currentScript.parts = ["%s", "%s"];\n' % parts
