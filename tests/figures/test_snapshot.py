"""Each case defines f in a notebook of its own; then the notebook changes y, and f must not notice."""

import threading

import numpy as np
import pytest

from helpers.figures.snapshot import Snapshot

CASES = {
    "directly": "def f(): return y.sum()",
    "through functions": "def g(n): return g(n - 1) if n else y.sum()\ndef f(): return g(2)",
    "in a comprehension": "def f(): return sum(y[i] for i in range(3))",
    "in a closure": "def make(v): return lambda: v.sum()\nf = make(y)",
    "as a default": "def f(v=y): return v.sum()",
    "in a dict of lambdas": "ways = {'a': [lambda: y.sum()]}\ndef f(): return ways['a'][0]()",
    "in a partial": "f = functools.partial(lambda k: k * y.sum(), 1)",
    "behind a cache": "@functools.cache\ndef g(): return y.sum()\ndef f(): return g()",
    "vectorized": "g = np.vectorize(lambda i: y[i])\ndef f(): return g([0, 1, 2]).sum()",
    "in a table": "t = pd.DataFrame({'y': y}, copy=False)\ndef f(): return t.y.sum()",
    "in a method": "class A:\n def m(self): return y.sum()\na = A()\ndef f(): return (a.m() + A().m()) / 2",
    "in a dataclass": "@dataclass(frozen=True)\nclass A:\n v: object\na = A(y)\nf = lambda: a.v.sum()",
    "in a formula": "def f(): return 3 * ols('I(y + z) ~ 1', {'z': [0, 0, 0]}).coef[0]",
    "importing from C": "def f(): return y.sum() + datetime.date(2000, 1, 1).timetuple().tm_hour",
    "beside a lock": "def f():\n with lock: return y.sum()",
    "edited by f itself": "def f():\n y[0] += 1\n return y.sum() - 1",
}


def notebook(code):
    variables = {"__name__": "__main__", "lock": threading.Lock(), "y": np.array([1.0, 2, 3])}
    exec("from dataclasses import dataclass\nfrom helpers import ols", variables)
    exec("import datetime, functools, numpy as np, pandas as pd\n" + code, variables)
    return variables


@pytest.mark.parametrize("case", CASES)
def test_later_changes_do_not_reach_the_function(case):
    variables = notebook(CASES[case])
    snapshot = Snapshot(variables["f"], {})
    exec("y *= 100\ny = g = None", variables)
    assert [snapshot(), snapshot()] == pytest.approx([6, 6])


EDITS = {
    "a large array": ("v = np.ones(300_000)", "v[0] += 1; return v[0]"),
    "a table's cell": ("v = pd.DataFrame({'a': [1.0, 5]})", "v.loc[0, 'a'] += 1; return v.a[0]"),
    "a table's column": ("v = pd.DataFrame({'a': [1.0, 5]})", "v['a'] *= 2; return v['a'][0]"),
    "a table's rows": ("v = pd.DataFrame({'a': [1.0, 5]})", "v.loc[len(v)] = 0; return len(v) - 1"),
    "a series": ("v = pd.Series([1.0, 5])", "v.iloc[0] += 1; return v[0]"),
    "a list": ("v = [1]", "v.append(1); return sum(v)"),
    "a list in a dict": ("v = {'a': [1]}", "v['a'][0] += 1; return v['a'][0]"),
    "a dict": ("v = {0: 0}", "v[len(v)] = 0; return len(v)"),
    "a set": ("v = {0}", "v.add(len(v)); return len(v)"),
    "an object": ("class A: pass\nv = A(); v.k = 1", "v.k += 1; return v.k"),
    "a variable": ("v = 1", "global v; v += 1; return v"),
}


@pytest.mark.parametrize("case", EDITS)
def test_an_edit_reaches_neither_the_next_call_nor_the_notebook(case):
    start, body = EDITS[case]
    variables = notebook(f"{start}\ndef f(): {body}")
    snapshot = Snapshot(variables["f"], {})
    assert [snapshot(), snapshot(), snapshot(), variables["f"]()] == [2, 2, 2, 2]


def test_a_generator_starts_afresh_and_the_notebooks_own_is_untouched():
    variables = notebook("rng = np.random.default_rng(1)\ndef f(): return rng.random()")
    snapshot = Snapshot(variables["f"], {})
    assert snapshot() == snapshot() == variables["rng"].random() == np.random.default_rng(1).random()


def test_an_old_style_generator_starts_from_the_same_state():
    state = np.random.RandomState(0)
    snapshot = Snapshot(lambda: state.normal(), {})
    assert snapshot() == snapshot() == np.random.RandomState(0).normal()
