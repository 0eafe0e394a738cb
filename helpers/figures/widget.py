"""The widget that shows a figure: it answers the browser's requests for frames, and leaves a still behind."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import anywidget
import traitlets
from IPython.display import display

from helpers.figures.frames import Frame, FrameSource
from helpers.figures.lifetime import StandIn, origins, take_over_cell
from helpers.figures.marks import Drawing
from helpers.figures.palette import COLORS
from helpers.running_cell import running_cell

_SOURCES = {path.name: path.read_text("utf-8") for path in Path(__file__).with_name("browser").glob("*.*s")}
_LOADER, _STYLE = _SOURCES.pop("loader.js"), _SOURCES.pop("figure.css")
INTERRUPTED = "Interrupted. Move a control to go on."


def live_figures() -> list["FigureWidget"]:
    """The figures that are open in this kernel, oldest first."""
    return [widget for widget in list(origins) if isinstance(widget, FigureWidget)]


class FigureWidget(anywidget.AnyWidget):
    _esm = traitlets.Unicode(_LOADER).tag(sync=True)
    _css = traitlets.Unicode(_STYLE).tag(sync=True)
    _modules = traitlets.Dict(_SOURCES).tag(sync=True)
    _colors = traitlets.Dict(COLORS).tag(sync=True)
    _setup = traitlets.Dict().tag(sync=True)
    _still_wanted = traitlets.Unicode().tag(sync=True)  # The name of the stand-in that waits for it.
    positions: Any = traitlets.List().tag(sync=True)

    def __init__(self, source: FrameSource) -> None:
        self._source, self._shown_in = source, ""
        # JupyterLab delivers a widget's messages on a thread of their own.
        self._lock = threading.RLock()
        super().__init__(_setup=source.setup, positions=source.first.positions)
        self._stand_in = StandIn(self)
        self.on_msg(self._serve)
        take_over_cell(self)

    @classmethod
    def of(cls, plots: Sequence[Drawing]) -> "FigureWidget":
        """Plots with no controls, which can still be turned and pointed at."""
        return cls(FrameSource(lambda: plots, {}))

    def close(self) -> None:
        if origins.pop(self, None):
            self.layout.close()
        super().close()

    def _frame(self, positions: list[Any]) -> Frame:
        with self._lock:
            frame = self._source.frame(positions)
        if frame.error:
            frame.error.add_note(f"The figure's values were {self._source.values(positions)}.")
            raise frame.error
        return frame

    def _still(self, frame: Frame) -> Any:
        from helpers.figures import stills

        with self._lock:
            layouts = [self._source.layout_for(i, plot) for i, plot in enumerate(frame.plots)]
        return stills.figure(frame.plots, layouts, frame.note)

    def _ipython_display_(self) -> None:
        """The widget, then a still, which is hidden while the widget lives and stays in a saved notebook."""
        run = running_cell()[1]
        if run and run == self._shown_in:
            return
        self._shown_in = run
        view, metadata = self._repr_mimebundle_() or ({}, {})  # Colab needs the metadata.
        elsewhere = {"text/html": "", "text/plain": "A live figure."}  # An export shows only the still.
        display(view | elsewhere, metadata=metadata, raw=True)
        if self._source.first.plots:
            self._stand_in.show("A figure belongs here.", update=False)
            self.leave_still(self._stand_in)

    def leave_still(self, stand_in: StandIn) -> None:
        """Put the picture in `stand_in`. The browser draws it where it can, which spares the kernel."""
        with self._lock:
            self._stand_in, first = stand_in, self._source.first
            unmoved = self.positions == first.positions
            self._still_wanted = stand_in.name if stand_in.browser_draws and unmoved else ""
            frame = first if unmoved else self._source.frame(self.positions)
            if frame.plots and not self._still_wanted:
                stand_in.show(self._sentence(frame.positions), self._still(frame)._repr_png_(), frame.words)

    def _sentence(self, positions: list[Any]) -> str:
        pairs = zip(self._source.controls.values(), positions, strict=True)
        settings = [f"{c.label} = {c.reading(at)}" for c, at in pairs if c.kind not in ("button", "drag")]
        return f"A still picture, with {'; '.join(settings)}." if settings else "A still picture."

    def _serve(self, _: object, request: dict[str, Any], buffers: list[memoryview]) -> None:
        """Answer a request from the browser. One that has an id is answered even if the work is cut short."""
        try:
            with self._lock:
                self._answer(request, buffers)
        except (Exception, KeyboardInterrupt, SystemExit) as error:
            problem = INTERRUPTED if isinstance(error, KeyboardInterrupt) else Frame([], error=error).problem
            self.send({"id": request.get("id"), "problem": problem})

    def _answer(self, request: dict[str, Any], buffers: list[memoryview]) -> None:
        if "wanted" in request:
            reply = self._source.answer(request["wanted"])
            buffer = reply.pop("buffer")
            self.send(reply | {"id": request["id"]}, [buffer])
        elif "settle" in request:
            self.send({"layouts": self._source.settle(request["settle"])})
        elif "still" in request and (self._still_wanted or "first" not in request):
            self._stand_in.show(self._sentence(request["still"]), bytes(buffers[0]), request["alt"])
            self._still_wanted = ""
        elif "id" in request:
            self.send({"id": request["id"]})
