"""`explore`: a live figure whose frames Python computes ahead and the browser plays."""

import inspect
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import anywidget
import ipywidgets
import traitlets
from IPython import get_ipython
from IPython.display import display

from helpers.figures.controls import Control, drag, interpret
from helpers.figures.frames import Film, Frame
from helpers.figures.lifetime import origins, running_cell, take_over_cell
from helpers.figures.marks import Panels
from helpers.figures.palette import COLORS
from helpers.figures.snapshot import Snapshot

if TYPE_CHECKING:
    from helpers.figures.stills import Still

_SOURCES = {path.name: path.read_text("utf-8") for path in Path(__file__).with_name("browser").glob("*.*s")}
_LOADER, _STYLE = _SOURCES.pop("loader.js"), _SOURCES.pop("figure.css")


def explore(function: Callable[..., Any] | None = None, /, **controls: Any) -> Any:
    """Turn a function that returns plots into a live figure, with one control for each argument.

        @explore(slope=(-2.0, 2.0, 0.1))
        def figure(slope=0.0):
            return plots.line(ols(X, slope * x + noise))

    The figure shows at once. It is also returned, as a widget that can go in a VBox.
    """

    def show(function: Callable[..., Any]) -> LiveFigure:
        figure = LiveFigure(function, controls)
        if get_ipython():
            display(figure)
        return figure

    return show if function is None else show(function)


def live_figures() -> list["LiveFigure"]:
    """The figures that are open in this kernel, oldest first."""
    return [widget for widget in list(origins) if isinstance(widget, LiveFigure)]


class LiveFigure(anywidget.AnyWidget):
    """The widget behind `explore`. Read or set its controls through `values`."""

    _esm = traitlets.Unicode(_LOADER).tag(sync=True)
    _css = traitlets.Unicode(_STYLE).tag(sync=True)
    _modules = traitlets.Dict(_SOURCES).tag(sync=True)
    _setup = traitlets.Dict().tag(sync=True)
    positions: Any = traitlets.List().tag(sync=True)

    def __init__(self, function: Callable[..., Any], given: dict[str, Any]) -> None:
        self._linked = {name: w for name, w in given.items() if isinstance(w, ipywidgets.ValueWidget)}
        # JupyterLab delivers a widget's messages on a thread of their own.
        self._lock = threading.RLock()
        controls, start, fixed = _controls(function, given)
        snapshot = Snapshot(function, fixed)
        self._film = Film(snapshot, controls, start)
        _require_handles(self._film)
        specs = [
            control.spec() | {"label": control.label or getattr(given.get(name), "description", "") or name}
            for name, control in controls.items()
        ]
        setup = {"controls": specs, "start": start, "colors": COLORS, "linked": bool(self._linked)}
        super().__init__(_setup=setup | {"id": uuid4().hex, "opening": self._film.opening}, positions=start)
        self.on_msg(self._serve)
        for widget in self._linked.values():
            widget.observe(self._follow, "value")
        self._shown_in = ""
        take_over_cell(self)

    @property
    def values(self) -> dict[str, Any]:
        """The controls' values. Assign a dict to change some: `figure.values = {"slope": 1.5}`."""
        return self._film.values(self.positions)

    @values.setter
    def values(self, changes: dict[str, Any]) -> None:
        controls = self._film.controls
        if unknown := changes.keys() - controls.keys():
            raise ValueError(f"This figure has no control {min(unknown)!r}. It has: {', '.join(controls)}.")
        pairs = zip(controls.items(), self.positions, strict=True)
        self.positions = [c.position(changes[name]) if name in changes else at for (name, c), at in pairs]

    @property
    def plots(self) -> Panels:
        """The plots for the current values."""
        return Panels(self._frame(self.positions).plots)

    def to_matplotlib(self) -> "Still":
        """The current picture as a matplotlib figure, to restyle and save."""
        return self._still(self._frame(self.positions))

    def try_extremes(self) -> None:
        """Run the function at both ends of every control, and raise what it raises."""
        for positions in [self.positions, *self._film.extremes(self.positions)]:
            self._frame(positions)

    def close(self) -> None:
        if origins.pop(self, None):
            for widget in self._linked.values():
                widget.unobserve(self._follow, "value")
            self.layout.close()
        super().close()

    def _frame(self, positions: list[Any]) -> Frame:
        with self._lock:
            frame = self._film.frame(positions)
        if frame.error:
            frame.error.add_note(f"The figure's values were {self._film.values(positions)}.")
            raise frame.error
        return frame

    def _still(self, frame: Frame) -> "Still":
        from helpers.figures import stills

        with self._lock:
            layouts = [self._film.layout_for(i, plot) for i, plot in enumerate(frame.plots)]
        return stills.figure(frame.plots, layouts, frame.note)

    def _ipython_display_(self) -> None:
        """The widget, then a still, which is hidden while the widget lives and stays in a saved notebook."""
        run = running_cell()[1]
        if run and run == self._shown_in:
            return
        first, self._shown_in = self._film.first, run
        frame = first if self.positions == first.positions else self._film.frame(self.positions)
        words = "\n".join(
            filter(None, [*(plot.describe() for plot in frame.plots), frame.note, frame.problem])
        )
        view = {"version_major": 2, "version_minor": 1, "model_id": self.model_id}
        display({"application/vnd.jupyter.widget-view+json": view, "text/plain": "A live figure."}, raw=True)
        if frame.plots:
            picture = {"image/png": self._still(frame)._repr_png_(), "text/plain": words}
            display(picture, metadata={"image/png": {"alt": words}}, raw=True)

    def _serve(self, _: object, request: dict[str, Any], buffers: object) -> None:
        with self._lock:
            if "settle" in request:
                if layouts := self._film.settle(request["settle"]):
                    self.send({"layouts": {str(scene): layout for scene, layout in layouts.items()}})
            elif "wanted" in request:
                reply = self._film.answer(request["wanted"])
                buffer = reply.pop("buffer")
                self.send(reply | {"id": request["id"]}, [buffer])

    def _follow(self, change: Any) -> None:
        self.values = {name: change.new for name, widget in self._linked.items() if widget is change.owner}

    @traitlets.observe("positions")
    def _lead(self, _: object) -> None:
        for name, widget in self._linked.items():
            widget.value = self.values[name]


def _controls(
    function: Callable[..., Any], given: dict[str, Any]
) -> tuple[dict[str, Control], list[Any], dict[str, Any]]:
    """The controls, where each starts, and the arguments that are fixed."""
    parameters = inspect.signature(function).parameters
    named = {
        name: p.default for name, p in parameters.items() if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
    }
    if (unknown := given.keys() - named.keys()) and len(named) == len(parameters):
        raise TypeError(f"explore was given {min(unknown)!r}, but the function takes: {', '.join(named)}.")
    # As in `interact`, a plain default such as flag=True makes a control too.
    plain = {name: d for name, d in named.items() if name not in given and isinstance(d, int | float | str)}
    controls, start, fixed = {}, [], {}
    for name, source in (given | plain).items():
        if isinstance(source, ipywidgets.fixed):
            fixed[name] = source.value
            continue
        default = source.value if isinstance(source, ipywidgets.ValueWidget) else named.get(name)
        try:
            control = controls[name] = interpret(source)
            unset = default is None or default is inspect.Parameter.empty
            start.append(control.start if unset else control.position(default))
        except (TypeError, ValueError) as error:
            raise type(error)(f"{name}: {error}") from None
    return controls, start, fixed


def _require_handles(film: Film) -> None:
    marks = [mark for panel in film.opening["frames"][0]["panels"] for mark in panel["marks"]]
    for i, (name, control) in enumerate(film.controls.items()):
        if marks and isinstance(control, drag) and not any(mark.get("drag") == i for mark in marks):
            raise ValueError(f"Nothing can be dragged: add plots.points(*{name}) to one of the 2-D plots.")
