"""New symbols and names, and those of the model y = Xβ + ε."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import sympy

from helpers.errors import DataError
from helpers.symbolic import operations as ops
from helpers.symbolic.functions import E, Var, inv, norm, require_column, sqrt
from helpers.symbolic.spelling import name_key
from helpers.symbolic.terms import Term, as_term, eye, ones_of, require_square, size, zeros


def scalar(name: str, positive: bool = False) -> Term:
    """A real number."""
    return as_term(sympy.Symbol(name, positive=True) if positive else sympy.Symbol(name, real=True))


def dimension(name: str) -> Term:
    """A number of rows or columns, like n and p."""
    return as_term(size(sympy.Symbol(name)))


def matrix(name: str, rows: Any, columns: Any, symmetric: bool = False, diagonal: bool = False) -> Term:
    """Any matrix of this shape."""
    A = Term(ops.SYMBOL, shape=(size(rows), size(columns)), data=sympy.Symbol(name))
    if symmetric or diagonal:
        require_square(A, "symmetry")
        return Term(ops.ASSUME, (A, A.T, A), A.shape, "diagonal" if diagonal else None)
    return A


def vector(name: str, rows: Any) -> Term:
    """Any column vector of this length."""
    return matrix(name, rows, 1)


def random(name: str, rows: Any, mean: Any = None, variance: Any = None) -> Term:
    """A random vector, uncorrelated with every other one. A moment that is left out can be anything."""
    u = vector(name, rows)
    mean = vector(f"μ_{name}", rows) if mean is None else as_term(mean)
    variance = matrix(f"Σ_{name}", rows, rows) if variance is None else as_term(variance)
    # After the symbol come the two sides of each fact, which join the hypotheses of any claim about it.
    return Term(ops.ASSUME, (u, E(u), mean, Var(u), variance), u.shape)


def let(name: str, definition: Any) -> Term:
    """A name that is shown as itself and stands for its definition in a proof."""
    definition = as_term(definition)
    return Term(ops.NAME, (definition,), definition.shape, sympy.Symbol(name))


def unfold(named: Term) -> Term:
    """The definition of a name."""
    if as_term(named).op is not ops.NAME:
        raise DataError(f"{named} is not a name made by sym.let, so it has no definition.")
    return named.args[0]


def total(u: Any, v: Any = None) -> Term:
    """Σuᵢ, or Σuᵢvᵢ: shown as a sum, and equal to 1ᵀu or uᵀv."""
    vectors = tuple(require_column(w, "A sum") for w in (u, v) if w is not None)
    first = ones_of(vectors[0].shape[0]) if v is None else vectors[0]
    return Term(ops.TOTAL, (first.T @ vectors[-1], *vectors))


def model_of(errors: Term) -> tuple[Term, Term]:
    """The y and the Xβ of ε = y - Xβ. An ε that is declared in some other way is its own y."""
    parts = errors.args[0].args if errors.op is ops.NAME else ()
    if len(parts) == 2 and parts[1].op is ops.NEGATIVE:
        return parts[0], parts[1].args[0]
    return errors, zeros(*errors.shape)


def model_symbols(changes: tuple[tuple[str, Term], ...]) -> dict[str, Term]:
    """The model's symbols by name. Where one has been changed, the later ones are built on the new one."""
    own = dict(changes)
    names: dict[str, Term] = {}

    def name(spelling: str, build: Callable[[], Term], is_a_name: bool = True) -> None:
        """A symbol that no longer fits the others is left out."""
        with suppress(DataError, KeyError):
            names[spelling] = own.get(name_key(spelling)) or (
                let(spelling, build()) if is_a_name else build()
            )

    name("X", lambda: matrix("X", dimension("n"), dimension("p")), False)
    X = names["X"]
    n, p = map(as_term, X.shape)
    names |= {"n": dimension("n"), "p": dimension("p"), "σ": scalar("σ", positive=True)}
    if names["p"] not in p.symbols:
        names["p"] = let("p", p)
    name("β", lambda: vector("β", p), False)
    own_errors = own.get(name_key("ε"))
    name("y", lambda: let("y", X @ names["β"] + own_errors) if own_errors else vector("y", n), False)
    # y is the free symbol, so that a derivative with respect to β holds the data fixed.
    name("ε", lambda: names["y"] - X @ names["β"])
    name("J", lambda: ones_of(n) @ ones_of(n).T)
    name("b", lambda: inv(X.T @ X) @ X.T @ names["y"])
    name("H", lambda: X @ inv(X.T @ X) @ X.T)
    name("M", lambda: eye(n) - names["H"])
    name("ŷ", lambda: X @ names["b"])
    name("e", lambda: names["y"] - names["ŷ"])
    name("ȳ", lambda: ones_of(n).T @ names["y"] / n)
    name("s²", lambda: names["e"].T @ names["e"] / (n - p))
    name("s", lambda: sqrt(names["s²"]))
    name("RSS", lambda: names["e"].T @ names["e"])
    name("TSS", lambda: norm(names["y"] - names["ȳ"] * ones_of(n)) ** 2)
    name("ESS", lambda: norm(names["ŷ"] - names["ȳ"] * ones_of(n)) ** 2)
    return names


_MODEL = model_symbols(())
REPLACEABLE = set(map(name_key, _MODEL))
n, p, X, y, beta, sigma, epsilon = map(_MODEL.__getitem__, "npXyβσε")
J, b, H, M, y_hat, e, y_bar, s2 = map(_MODEL.__getitem__, [*"JbHMŷeȳ", "s²"])
I, I_p, ones = eye(n), eye(p), ones_of(n)
