"""The controls. They only edit a Source and a Model; everything on show is redrawn from those two."""

import sys
import threading
from collections.abc import Callable
from dataclasses import replace
from html import escape
from itertools import combinations
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as w
import pandas as pd
from IPython.display import display

from helpers.data.bundled import catalogue
from helpers.data.refusals import MAX_MB
from helpers.errors import DataError
from helpers.figures.lifetime import StandIn, close_all, origins, take_over_cell
from helpers.figures.widget import FigureWidget
from helpers.pages import NO_MATHS
from helpers.regression import Fit
from helpers.wording import capitalized
from helpers.workbench import views
from helpers.workbench.model import FORMS, Model
from helpers.workbench.source import Source

TABS = ["Data", *views.OF_A_FIT, "Code"]
SWITCHES = {
    "log_response": "take its log",
    "drop_missing": "drop incomplete rows",
    "robust": "robust standard errors (HC3)",
}


class KeysAndStyle(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("workbench.js").read_text("utf-8")
    _css = Path(__file__).with_name("workbench.css").read_text("utf-8")


class Workbench(w.VBox):
    """Controls for fitting a table: a bundled set's name, a file's path or a DataFrame.

        Workbench("trees", response="volume", predictors={"diameter": "log"}, log_response=True)

    The keywords are the fields of `Model`. `.table`, `.fit` and `.code` follow the controls.
    """

    fit: Fit | None
    _unread: DataError | None  # why the source could not be read
    _touched: bool  # by the student, since the cell was run

    def __init__(self, data: Any = None, **choices: Any) -> None:
        super().__init__(_dom_classes=["mols-workbench"])
        # JupyterLab delivers a widget's messages on a thread of their own.
        self._lock, self._drawing = threading.RLock(), False
        self._stand_in, self._saved_figure = StandIn(self), w.Box()
        self._build()
        source = Source.of(data, sys._getframe(1).f_globals)
        self._first, self._call = (source, choices), (source and source.name, repr(choices))
        earlier = [each for each in origins if isinstance(each, Workbench) and each._touched]
        take_over_cell(self)
        self._start()
        # If this run has just closed a workbench that the same call made, go on from where that one was.
        for old in [each for each in earlier if each not in origins and each._call == self._call][:1]:
            self._touched = True
            self.read(old.source.again() if old.source not in (None, old._first[0]) else source, old.model)

    def _start(self) -> None:
        self.table, self._touched, (source, choices) = pd.DataFrame(), False, self._first
        self.read(source, Model())
        self.choose(**choices)

    def __repr__(self) -> str:
        return "The workbench. Run this cell in Jupyter to use it."

    def _ipython_display_(self) -> None:
        if self in origins:
            view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
            elsewhere = {"text/html": "", "text/plain": repr(self)}  # An export shows only the stand-in.
            display({"application/vnd.jupyter.widget-view+json": view, **elsewhere}, raw=True)
        self._stand_in.show("The workbench belongs here.", update=False)
        self._save_fit()

    def _save_fit(self) -> None:
        """Widgets are not saved with a notebook, so the stand-in keeps the last fit, plots and code."""
        if self.fit and self._stand_in.displayed:
            parts = self.fit, self.model, self.table
            self._stand_in.report = "".join(map(str, [*views.summary(*parts), views.code(self.code)[-1]]))
            _fill(self._saved_figure, [_widget(views.plots_to_save(*parts))])
            self._saved_figure.children[0].leave_still(self._stand_in)

    def close(self) -> None:
        if origins.pop(self, None):
            close_all(self._saved_figure, self.layout, *self.children)
        super().close()

    def read(self, source: Any, model: Model | None = None) -> None:
        """Read the table of a Source, and keep each choice whose columns it has."""
        with self._lock:
            # Row labels would mean other rows in another table.
            self.source, self._unread = source, None
            self.model: Model = model or replace(self.model, leave_out=())
            try:
                if source:
                    self.status.value = f"Reading <b>{escape(source.name)}</b>…"
                    self.table = source.read()
                self.model = self.model.within(self.table.columns)
            except DataError as error:
                self._unread = error
            self.choose()

    def choose(self, **choices: Any) -> None:
        """Change some choices, as the controls do, and fit again."""
        with self._lock:
            self.model = self.model.changed(choices, None if self._unread else self.table)
            self.fit, self.code, problem = None, "", self._unread
            if self.source and self.model.response is not None and not problem:
                self.code = f"{self.source.code}\n{self.model.code(self.table)}\nfit"
                try:
                    self.fit = self.model.fit(self.table)
                except DataError as error:
                    problem = error
            self._drawing = True
            try:
                self._show_source()
                self._show_model()
                self._show_problem(problem)
                if self.fit and choices and self.tabs.value == "Data":
                    self.tabs.value = "Summary"
            finally:
                self._drawing = False
            self._show_tab()
            self._save_fit()

    def _build(self) -> None:
        self._rows: dict[Any, w.HBox] = {}
        self.bundled = self._menu("Bundled set", self._load)
        files = w.FileUpload(description="Upload a file", accept=".csv,.tsv,.txt,.dat,.xlsx,.xls,.ods,.dta")
        self.upload = self._on(files, self._open_upload)
        self.path = self._box("or open", "data.csv, then Enter", self._open)
        self.path.on_msg(lambda *_: self._open(self.path.value))  # Enter reads a corrected file again.
        self.response = self._menu("Response", lambda name: self.choose(response=name))
        self.add = self._menu("Predictors", lambda name: self.choose(**self.model.with_form(name)))
        self.cross = self._menu("Interactions", lambda pair: self.choose(**self.model.with_pair(pair)))
        self.clusters = self._menu("Cluster by", lambda name: self.choose(clusters=name))
        self.leave_out = self._box("Leave out rows", "5, 12", self._leave_out)
        self.switches = {key: self._switch(key) for key in SWITCHES}
        self.status, self.terms, self.problem, self.view = w.HTML(), w.HBox(), w.HBox(), w.VBox()
        self.tabs = w.ToggleButtons(options=TABS)  # An ipywidgets.Tab would stop working after a reload.
        self.tabs.observe(lambda _: None if self._drawing else self._show_tab(), "value")
        self.children = [
            KeysAndStyle(),
            w.HBox([self.bundled, self.upload, self.path, self._button("Start again", self._start)]),
            self.status,
            w.HBox([self.response, self.switches["log_response"]]),
            w.HBox([self.add, self.cross]),
            self.terms,
            w.HBox([self.leave_out, self.switches["drop_missing"]]),
            w.HBox([self.clusters, self.switches["robust"]]),
            self.problem,
            self.tabs,
            self.view,
        ]

    def _react(self, act: Callable[..., Any], *values: Any) -> None:
        """React to the student, but not to our own redrawing."""
        with self._lock:
            if not self._drawing:
                self._touched = True
                act(*values)

    def _on(self, widget: w.Widget, act: Callable[[Any], Any]) -> w.Widget:
        widget.observe(lambda change: self._react(act, change.new), "value")
        return widget

    def _menu(self, words: str, act: Callable[[Any], Any]) -> w.Dropdown:
        return self._on(w.Dropdown(description=words), act)

    def _box(self, words: str, example: str, act: Callable[[str], None]) -> w.Text:
        return self._on(w.Text(description=words, placeholder=example, continuous_update=False), act)

    def _switch(self, key: str) -> w.Checkbox:
        box = w.Checkbox(description=SWITCHES[key], indent=False)
        return self._on(box, lambda on: self.choose(**{key: on}))

    def _button(self, words: str, act: Callable[..., None], *values: Any, **options: Any) -> w.Button:
        button = w.Button(description=words, **options)
        button.on_click(lambda _: self._react(act, *values))
        return button

    def _load(self, name: str | None) -> None:
        if name:
            self.read(Source("load", name))

    def _open(self, name: str, content: bytes | None = None) -> None:
        if name.strip():
            self.read(Source("read_table", name.strip(), content, {"by_line": True}))

    def _open_upload(self, files: Any) -> None:
        for file in files:  # ipywidgets 7 has the entries in a dict, by name.
            name, entry = (file, files[file]) if isinstance(file, str) else (file["name"], file)
            self._open(name, bytes(entry["content"]))

    def _leave_out(self, text: str) -> None:
        labels = {str(label): label for label in self.table.index.tolist()}
        typed = [word.strip() for word in text.split(",") if word.strip()]
        self.choose(leave_out=tuple(labels.get(word, word) for word in typed))

    def _show_source(self) -> None:
        source = self.source or Source("", "")
        _offer(self.bundled, "choose…", catalogue(), source.name if source.reader == "load" else None)
        self.path.value = source.name if source.reader == "read_table" and source.content is None else ""
        # Emptied, so that the same file counts as a change when it is uploaded again.
        self.upload.set_trait("value", type(self.upload.value)())
        count = "by their lines in the file" if source.options.get("by_line") else "as in the Data tab"
        read = f"<b>{escape(source.name)}</b>: {len(self.table):,} rows, numbered {count}."
        invitation = f"CSV, Excel, OpenDocument or Stata, up to {MAX_MB} MB."
        self.status.value = read if self.source and not self._unread else invitation

    def _show_model(self) -> None:
        model, columns = self.model, self.table.columns
        taken = set(map(frozenset, model.interactions))
        _offer(self.response, "choose…", columns, model.response)
        unused = [name for name in columns if name not in (model.response, *model.predictors)]
        _offer(self.add, "add…", unused)
        pairs = [pair for pair in combinations(model.predictors, 2) if set(pair) not in taken]
        _offer(self.cross, "add…", pairs)
        _offer(self.clusters, "nothing", columns, model.clusters)
        self.leave_out.value = ", ".join(map(str, model.leave_out))
        for key, switch in self.switches.items():
            switch.value = getattr(model, key)
        self.switches["robust"].disabled = model.clusters is not None

        # A term keeps its row of controls, and so the keyboard's focus, for as long as it is in the model.
        terms: list[Any] = [*model.predictors, *model.interactions]
        self._rows = {term: self._rows.get(term) or self._row(term) for term in terms}
        for name, form in model.predictors.items():
            self._rows[name].children[1].value = form
        _fill(self.terms, list(self._rows.values()))

    def _row(self, term: Any) -> w.HBox:
        name = _name(term)
        parts = [w.HTML(f"<b>{escape(name)}</b>")]
        if isinstance(term, str):
            forms = w.Dropdown(options=list(FORMS))
            forms.tooltip = f"Form of {name}"  # ipywidgets 7 has no such argument.
            parts.append(self._on(forms, lambda form: self.choose(**self.model.with_form(term, form))))
        remove = self._button("✕", lambda: self.choose(**self.model.without(term)), tooltip=f"Remove {name}")
        return w.HBox([*parts, remove], _dom_classes=["mols-term"])

    def _show_problem(self, problem: DataError | None) -> None:
        def take(fix: dict[str, Any]) -> None:
            self.read(self.source.fixed(fix)) if self._unread else self.choose(**fix)

        cause = escape(getattr(problem, "cause", str(problem)))  # The buttons stand for the options to pass.
        fixes = getattr(problem, "fixes", {}).items()
        buttons = [self._button(capitalized(aim), take, fix, button_style="primary") for aim, fix in fixes]
        _fill(self.problem, [w.HTML(f'<div role="alert">{cause}</div>' if problem else ""), *buttons])

    def _show_tab(self) -> None:
        """Only the tab in view is worked out."""
        title = self.tabs.value
        pieces: list[views.Piece]
        if not self.source or self._unread:
            pieces = ["Choose a bundled set, or a file that can be read."]
        elif title == "Data":
            pieces = views.data(self.table)
        elif title == "Code" and self.code:
            pieces = views.code(self.code)
        elif self.fit:
            pieces = views.OF_A_FIT[title](self.fit, self.model, self.table)
        else:
            pieces = ["There is no fit: see the message above." if self.code else "Choose a response."]
        _fill(self.view, [_widget(piece) for piece in pieces])


def _widget(piece: views.Piece) -> w.Widget:
    if isinstance(piece, str):
        return w.HTML(f'<div class="mols-view {NO_MATHS}">{piece}</div>')
    return FigureWidget.of([views.thinned(plot) for plot in piece])


def _name(term: Any) -> str:
    return " × ".join(term) if isinstance(term, tuple) else term


def _offer(dropdown: w.Dropdown, prompt: str, entries: Any, value: Any = None) -> None:
    dropdown.options = [(prompt, None), *((_name(entry), entry) for entry in entries)]
    dropdown.index = 1 + list(entries).index(value) if value in list(entries) else 0


def _fill(box: w.Box, children: list[w.Widget]) -> None:
    """Refill a box, and close the widgets that leave it."""
    old, box.children = box.children, children
    close_all(*(widget for widget in old if widget not in children))
