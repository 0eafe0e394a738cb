"""write_out: small cases in full."""

import numpy as np
import pytest
import sympy
from sympy import Matrix, Rational

from helpers import symbolic as sym
from helpers.errors import DataError
from helpers.symbolic import H, X, b, e, n, p, y

DATA = {X: np.column_stack([np.ones(6), np.arange(1, 7)]), y: [2, 3, 5, 4, 8, 9]}


def test_a_worked_example_is_in_exact_fractions():
    # By hand: Sxx = 35/2, Sxy = 49/2 and Syy = 233/6.
    assert sym.write_out(b, DATA) == Matrix([Rational(4, 15), Rational(7, 5)])
    assert sym.write_out(e.T @ e, DATA) == Rational(68, 15)
    assert sym.write_out(sym.s2, DATA) == Rational(17, 15)


def test_decimals_are_read_as_typed():
    assert sym.write_out(sym.total(y), {y: [0.1, 0.2]}) == Rational(3, 10)


def test_sizes_alone_give_every_entry():
    x = sym.vector("x", n)
    line = sym.hstack(sym.ones, x)
    x1, x2 = sympy.symbols("x_1 x_2", real=True)
    assert sym.write_out(line.T @ line, {n: 2}) == Matrix([[2, x1 + x2], [x1 + x2, x1**2 + x2**2]])
    assert sym.write_out(sym.det(line.T @ line), {n: 2}) == (x1 - x2) ** 2


@pytest.mark.parametrize(
    ("term", "values", "message"),
    [
        (b, {X: [[1, 1], [2, 2]], y: [1, 2]}, "undefined"),
        (b, {X: [[1, 1], [1, 2]], y: [1, 2, 3]}, "shape"),
        (b, {n: 3}, "Check p"),
        (b, {X: np.ones((31, 2))}, "up to 30"),
        (b, {b: [1, 2]}, "not to names"),
        (y, {y: ["a"]}, "not str"),
        (H, {n: 4, p: 3}, "too long"),
        (H, {n: 5, p: 3}, "limit is 12"),
        ((X @ X.T) ** 40, {n: 3, p: 3}, "too long"),
    ],
)
def test_what_cannot_be_written_out_is_refused(term, values, message):
    with pytest.raises(DataError, match=message):
        sym.write_out(term, values)


def test_names_that_differ_only_in_case_keep_their_own_entries():
    Y1, y1, Y2, y2 = sympy.symbols("Y_1 y_1 Y_2 y_2", real=True)
    assert sym.write_out(sym.vector("Y", n) - y, {n: 2}) == Matrix([Y1 - y1, Y2 - y2])
