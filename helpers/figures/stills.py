"""The same marks as a matplotlib figure: for reports, exports and reopened notebooks."""

import io
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from mpl_toolkits.mplot3d.art3d import Poly3DCollection
from mpl_toolkits.mplot3d.proj3d import proj_transform

from helpers.errors import DataError
from helpers.figures.axes import Layout, eye, lay_out
from helpers.figures.marks import Array, Drawing, Mark
from helpers.figures.palette import COLORS

MARKERS = "o^sDvp"
PIXEL = 0.75  # In points.
LETTERS_ALONG_A_BOX = 24  # Of tick labels, along the longest side of a 3-D plot.
LETTER = np.array([0.018, 0.04])  # The rough width and height of a letter, as shares of the axes.
MOST_LABELS_MOVED = 200
# Names come from users' files, where a dollar sign is not the start of a formula.
PLAIN: dict[str, Any] = {"parse_math": False}
LABEL = PLAIN | {"ha": "center", "va": "center", "size": 9.5, "linespacing": 1.6, "zorder": 3}


class Still(Figure):
    """A matplotlib figure that shows in a notebook whether or not pyplot has been imported."""

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()  # The box is fitted to the ink, since the layout can push a title off the edge.
        self.savefig(file, format="png", bbox_inches="tight", pil_kwargs={"compress_level": 3})
        return file.getvalue()


def figure(plots: Sequence[Drawing], layouts: Sequence[Layout] = (), note: str = "") -> Still:
    """The plots in a row, or in a grid if there are many, with `note` beneath."""
    layouts = layouts or [lay_out(plot) for plot in plots]
    widths = [layout["width"] for layout in layouts]
    columns = len(plots) if sum(widths) <= 3.6 else 2 if len(plots) == 4 else 3
    rows = -(-len(plots) // columns)
    shares = widths if rows == 1 else [1] * columns
    has_3d = any(plot.dimensions == 3 for plot in plots)
    inches = min(11, 2 + 4 * sum(shares))
    still = Still(figsize=(inches, (4.4 if len(plots) == 1 or has_3d else 3.8) * rows), layout="constrained")
    grid = still.add_gridspec(rows, columns, width_ratios=shares)
    for i, (plot, layout) in enumerate(zip(plots, layouts, strict=True)):
        ax = still.add_subplot(grid[divmod(i, columns)], projection="3d" if plot.dimensions == 3 else None)
        draw_into(ax, plot, layout, letters=int(12 * inches * shares[i % columns] / sum(shares)))
    if note:
        still.supxlabel(_wrapped(note, int(12 * inches)), fontsize=10, **PLAIN)
    return still


def draw_into(ax: Any, plot: Drawing, layout: Layout | None = None, letters: int = 70) -> Figure:
    if (plot.dimensions == 3) != (ax.name == "3d"):
        raise DataError('A 3-D plot needs axes made with projection="3d", and a 2-D plot needs plain ones.')
    layout = layout or lay_out(plot)
    _set_up_axes(ax, layout, letters)
    ax.set_title(plot.options.get("title") or "", fontsize=11, **PLAIN)
    artists = [(_draw(ax, mark), mark.style.get("label")) for mark in plot.marks]
    if not layout["table"]:
        _separate_labels(ax)
    if named := {label: artist for artist, label in artists if label}:
        corner = "best" if sum(mark.coords.size for mark in plot.marks) < 5000 else "upper left"
        for entry in ax.legend(named.values(), named, fontsize=8, framealpha=0.7, loc=corner).get_texts():
            entry.set_parse_math(False)
    if caption := plot.options.get("caption"):
        drop = 8 if layout["table"] else 14 if ax.name == "3d" else 38
        ax.annotate(
            _wrapped(caption, letters), (0.5, 0), (0, -drop), "axes fraction", "offset points",
            ha="center", va="top", fontsize=8.5, color=COLORS["data"][0], **PLAIN,
        )  # fmt: skip
    return ax.figure


def _wrapped(text: str, letters: int) -> str:
    return "\n".join(textwrap.fill(line, letters) for line in text.splitlines())


def _separate_labels(ax: Any) -> None:
    """Lift each label by blank lines until it is clear of those before it."""
    taken = np.empty((0, 2))
    for text in [text for text in ax.texts if text.get_text().strip()][:MOST_LABELS_MOVED]:
        is_3d = ax.name == "3d"
        at = proj_transform(*text.get_position_3d(), ax.get_proj())[:2] if is_3d else text.get_position()
        size = LETTER * [len(text.get_text()) + 1, 1]
        for lines in range(text.get_text().count("\n"), 9):
            centre = (ax.transScale + ax.transLimits).transform(at) + size * [0, 0.7 * lines]
            if not (abs(taken - centre) < size).all(axis=1).any():
                break
        text.set_text(text.get_text().rstrip("\n") + "\n" * lines)
        taken = np.vstack([taken, centre])


def _ticks_that_fit(layout: Layout, i: int, letters: int) -> Sequence[tuple[float, str]]:
    """Every tick, or every second or third. A 3-D axis has less room the more it points at the reader."""
    ticks = layout["axes"][i]["ticks"]
    widest = 1.5 + max((len(text) for _, text in ticks), default=0)
    most = 24 if i or layout["axes"][i]["named"] else letters / widest
    if len(layout["axes"]) == 3:
        length = layout["box"][i] * np.sqrt(1 - eye(*layout["view"])[i] ** 2)
        most = LETTERS_ALONG_A_BOX * length / (2.5 if i == 2 else widest)
    every = -(-len(ticks) // max(1, int(most))) or 1
    zero = next((j for j, (at, _) in enumerate(ticks) if at == 0), 0)
    return ticks[zero % every :: every]


def _set_up_axes(ax: Any, layout: Layout, letters: int) -> None:
    for i, (name, axis) in enumerate(zip("xyz", layout["axes"], strict=False)):
        if axis["log"]:
            getattr(ax, f"set_{name}scale")("log")
            getattr(ax, name + "axis").minorticks_off()
        ticks = _ticks_that_fit(layout, i, letters)
        positions, texts = [at for at, _ in ticks], [text for _, text in ticks]
        getattr(ax, f"set_{name}ticks")(positions, texts, size=8.5, **PLAIN)
        getattr(ax, f"set_{name}label")(axis["label"], fontsize=9.5, **PLAIN)
        getattr(ax, f"set_{name}lim")(*axis["limits"])
    if ax.name == "3d":
        ax.computed_zorder = False
        for axis in ax.xaxis, ax.yaxis, ax.zaxis:
            axis.set_pane_color("none")
        ax.tick_params(pad=0, grid_color="#e4e6e8")
        ax.zaxis.labelpad = room = 1.5 * max((len(text) for text in texts), default=0)
        ax.tick_params("z", pad=room - 2)
        ax.zaxis.set_rotate_label(True)
        ax.set_proj_type("ortho")
        ax.view_init(azim=layout["view"][0], elev=layout["view"][1])
        ax.set_box_aspect(layout["box"], zoom=0.9)
        # In most versions of matplotlib, 3-D labels have no place until they are drawn, and the layout fails.
        ax.draw(RendererAgg(1, 1, ax.figure.dpi))
    elif layout["table"]:
        height = min(np.ptp(ax.get_ylim()) * 0.16, 1.1)
        ax.set_box_aspect(1 if layout["equal"] else height / layout["width"])
        ax.spines[:].set_color(COLORS["muted"][0])
        ax.tick_params(length=0, labeltop=True, labelbottom=False)
    else:
        ax.set_box_aspect(layout["box"][1] / layout["box"][0] if layout["equal"] else None)
        ax.spines[["top", "right"]].set_visible(False)


def _draw(ax: Any, mark: Mark) -> Any:
    """Draw one mark, and return the artist that stands for it in a legend."""
    style, coords = mark.style, mark.coords
    color = COLORS[style["color"]][0]
    ink: dict[str, Any] = {"color": color, "alpha": style.get("alpha"), "zorder": 2}
    pen = ink | {"lw": style.get("width", 1) * PIXEL, "ls": "--" if style.get("dashed") else "-"}
    match mark.kind:
        case "points":
            hollow = mark.extras.get("hollow", np.zeros(coords.shape[1])) > 0
            dot = ink | {"ls": "", "marker": MARKERS[style["shape"]], "ms": 2 * style["size"] * PIXEL}
            rings = ax.plot(*coords[:, hollow], mfc="white", **dot) if hollow.any() else []
            return (rings if hollow.size and hollow.all() else ax.plot(*coords[:, ~hollow], mew=0, **dot))[0]
        case "path":
            return ax.plot(*coords, **pen)[0]
        case "segments":
            if style.get("head"):
                _arrowheads(ax, coords[:, 0::2], coords[:, 1::2], style["name"], pen)
            return ax.plot(*np.insert(coords, range(2, coords.shape[1], 2), np.nan, axis=1), **pen)[0]
        case "rule":
            (x, dx), (y, dy) = coords
            if np.isnan([x, y]).any():
                return ax.axhline(y, **pen) if np.isnan(x) else ax.axvline(x, **pen)
            return ax.axline((x, y), slope=dy / dx if dx else np.inf, **pen)
        case "squares":
            return ax.add_collection(_Squares(mark, **ink), autolim=False)
        case "polygon":
            collection = Poly3DCollection if ax.name == "3d" else PolyCollection
            pieces = [coords.T[run] for run in np.ma.clump_unmasked(np.ma.masked_invalid(coords.sum(axis=0)))]
            return ax.add_collection(collection(pieces, lw=0.6, **ink), autolim=False)
        case "cells":
            values = np.nan_to_num(mark.extras["values"]).reshape(*style["shape"], 1)
            hues = np.where(values < 0, to_rgb(COLORS["residual"][0]), to_rgb(COLORS["fit"][0]))
            opacity = style["alpha"] * np.minimum(abs(values), style["scale"]) / style["scale"]
            return ax.imshow(np.dstack([hues, opacity]), aspect="auto", interpolation="nearest")
    for at, words in zip(coords.T, mark.extras["texts"], strict=True):
        if np.isfinite(at).all():
            # The blank line lifts a label clear of its point.
            ax.text(*at, words if style["centred"] else words + "\n", color=color, clip_on=True, **LABEL)
    return None


class _Squares(PolyCollection):
    """Squares on the page, whatever the units of the two axes. So their corners wait for the final layout."""

    def __init__(self, mark: Mark, **style: Any) -> None:
        super().__init__([], lw=0.6, **style)
        self.mark = mark

    def draw(self, renderer: Any) -> None:
        (x, _), (top, foot) = self.mark.coords.reshape(2, -1, 2).transpose(0, 2, 1)
        across, up = self.get_transform().get_affine().get_matrix().diagonal()[:2]
        side = x - self.mark.style["lean"] * (top - foot) * up / across
        self.set_verts(list(np.array([[x, top], [side, top], [side, foot], [x, foot]]).transpose(2, 0, 1)))
        super().draw(renderer)


def _arrowheads(ax: Any, tails: Array, tips: Array, name: str, pen: dict[str, Any]) -> None:
    for tail, tip in zip(tails.T, tips.T, strict=True):
        shaft = tip - tail
        ax.text(*(tip + shaft / 12), name, color=pen["color"], **LABEL)
        if ax.name == "3d":
            ax.quiver(*(tip - shaft / 8), *(shaft / 8), arrow_length_ratio=0.7, **pen)
        else:
            ax.annotate("", tip, tip - shaft / 100, arrowprops={"arrowstyle": "-|>", "shrinkB": 0, **pen})
