"""The text of a proof, read line by line: declarations, hypotheses, earlier results, claims and steps."""

import re
from dataclasses import dataclass, replace
from itertools import islice, pairwise, product
from typing import Any

import sympy

from helpers.errors import DataError
from helpers.symbolic import operations as ops
from helpers.symbolic import symbols as model
from helpers.symbolic.builder import Builder, bare, place_of, square
from helpers.symbolic.deciding import decide
from helpers.symbolic.declarations import described, distributed, meaning_of
from helpers.symbolic.functions import Var, require_column
from helpers.symbolic.scanner import CONNECTIVES, TOKENS, Misread, parse
from helpers.symbolic.scope import Scope, alike, open_sizes, resized
from helpers.symbolic.spelling import name_key
from helpers.symbolic.statements import INDEPENDENT, Statement, composed, equation, same_shape
from helpers.symbolic.terms import Term, require_square
from helpers.symbolic.verdict import Verdict

MAX_CHARACTERS, MAX_STEPS, MAX_LINE = 10_000, 60, 500
GAP = Term(ops.GAP)
KEYWORD = re.compile(
    rf"\s*(?:(?i:(let|given|assume|suppose|using|claim|prove|show))\b:?(?: that\b)?|{CONNECTIVES})?\s*"
)
ENDING = re.compile(r"(?i:\s*(?:\bq\.?e\.?d\b\.?|[∎□■✓]))\s*$|(?<!\.)[.,]\s*$")
DOTS, ACCENT = re.compile(r"\.\.\.|…|\?|\\ldots"), re.compile("[\u0300-\u036f]")
RUNS_ON = re.compile(r"[-+−=<>≤≥]\s*$")
HOW_TO_WRITE_A_LAW = "Write a law as u ~ N(mean, variance), chi2(k), t(k) or F(k, m)."
KINDS = {"assume": "given", "suppose": "given", "prove": "claim", "show": "claim"}
SIGNS = {"≠": r"!=|≠|\\ne.?", "≥": r">=|[≥⩾⪰]|\\geq?|\\succeq", "≤": r"<=|[≤⩽⪯]|\\leq?|\\preceq"}
SIGNS |= {"=": "==?", ">": "[>≻]", "<": "[<≺]", "~": r"[~∼]|\\sim"}
NEW_NAME = (
    r"(?:\\(?:hat|bar|tilde) )?(?:[^\W\d]|\\)(?:[\w\\{}\u0300-\u036f]|(?<=_)\(-?\w+\)){0,30}(?:\^2|\^?\*)?"
)
DECLARATION = re.compile(
    rf"({NEW_NAME}(?:\s*,\s*{NEW_NAME})*)\s*(:=|:|be\b(?: an?\b)?|{TOKENS['RELATION']}|$)"
)


@dataclass(frozen=True)
class Link:
    """One step as it was typed."""

    statement: Statement
    continues: bool = False  # whether it starts from the end of the step before
    reason: str = ""

    @property
    def is_gap(self) -> bool:
        return GAP in self.statement.terms


class Script:
    def __init__(self, text: str = "") -> None:
        self.scope = Scope()
        self.build = Builder(self.scope)
        self.definitions: list[Statement] = []
        self.hypotheses: list[Statement] = []
        self.results: list[tuple[Statement, ...]] = []  # a line of `using` counts as one fact
        self.claims: list[Statement] = []
        self.links: list[Link] = []
        self.end: Term | None = None  # the last expression written
        self.is_open = False  # whether that expression stands alone
        self.wants_hint = False
        self.is_sealed = False  # an exercise's terms are set, and an answer may only repeat them
        self.title = ""
        self.read(text)

    @property
    def errors(self) -> Term:
        return self.scope.known.get("epsilon", model.epsilon)

    @property
    def question(self) -> list[Statement]:
        """What is claimed, and all that may be used to show it."""
        return [*self.claims, *self.hypotheses, *sum(self.results, ())]

    @property
    def abbreviations(self) -> tuple[Term, ...]:
        """The names that a proof brings in for its own convenience."""
        asked = {part for each in self.question for part in each.parts}
        return tuple(each.left for each in self.definitions if self.claims and each.left not in asked)

    def verdict(self, statement: Statement, *more: Statement) -> Verdict:
        return decide(statement, (*self.hypotheses, *more), self.errors)

    def divisors(self, statements: list[Statement]) -> list[Term]:
        """All that some statements take to have an inverse. With X comes XᵀX."""
        X, found = self.scope.known["X"], [A for each in statements for A in each.divisors]
        if any(X in each.parts for each in statements):
            found.append(X.T @ X)
        return list(dict.fromkeys(found))

    def chain_ending(self, at: int) -> tuple[Statement | None, int]:
        """What the chain that ends with this step says as a whole, and where it starts."""
        links = self.links
        whole = links[at].statement
        if links[at].is_gap or any(link.continues for link in links[at + 1 : at + 2]):
            return None, at
        while links[at].continues and not links[at - 1].is_gap:
            if not (relation := composed(links[at - 1].statement.relation, whole.relation)):
                break
            whole, at = Statement(relation, (links[at - 1].statement.left, whole.right)), at - 1
        return whole, at

    def read(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise DataError(f"A proof may have {MAX_CHARACTERS:,} characters, and this has {len(text):,}.")
        if title := re.match(r"\s*#(.*)", text):
            self.title = title[1].strip()
        line, lines = "", text.replace("\t", " ").splitlines()
        for number, (whole, following) in enumerate(pairwise([*lines, ""]), 1):
            written, _, reason = whole.partition("#")
            line += written
            if following.strip() and (RUNS_ON.search(line) or following.lstrip().startswith("+")):
                continue
            try:
                self.read_line(line, reason.strip())
            except (DataError, RecursionError) as error:
                place = error.place if isinstance(error, Misread) else len(line) - len(line.lstrip())
                cause = error if isinstance(error, DataError) else "This is nested too deeply."
                start = max(0, place - 70)
                pointer = " " * len(ACCENT.sub("", line[start:place])) + "^"
                shown = line[start : start + 100].rstrip()
                raise DataError(f"Line {number}: {cause}\n    {shown}\n    {pointer}") from None
            line = ""

    def read_line(self, line: str, reason: str) -> None:
        if len(line) > MAX_LINE or len(self.links) > MAX_STEPS:
            raise DataError(f"A proof may have {MAX_STEPS} steps, and a line {MAX_LINE} characters.")
        self.line = line = ENDING.sub("", line)
        opening = next(KEYWORD.finditer(line))
        start, word = opening.end(), (opening[1] or "").lower()
        if ambiguous := re.search(r"\^-?1/2", line):
            raise Misread("Put this exponent in brackets, as in A^(1/2) or A^(-1/2).", ambiguous.start())
        if word == "let":
            self.declare(start)
        elif word:
            self.state(KINDS.get(word, word), start)
        elif line.strip() == "hint":
            self.wants_hint = True
        elif DOTS.search(line):
            self.leave_gap(start, reason)
        elif line[start:].strip():
            links = self.chains(start, are_steps=True)
            self.links += [*links[:-1], *(replace(last, reason=reason) for last in links[-1:])]

    def leave_gap(self, start: int, reason: str) -> None:
        sign = re.compile(TOKENS["RELATION"]).search(self.line, start)
        if sign and (before := self.line[start : sign.start()].strip()) and not DOTS.search(before):
            self.end, self.is_open = self.expression(start, sign.start()), True
        if sign and self.end is not None:
            gap = Statement(relation_of(sign[0]), (self.end, GAP))
            self.links.append(Link(gap, not self.is_open, reason))
            self.end, self.is_open = GAP, False

    def expression(self, start: int, stop: int) -> Term:
        term = bare(self.build(parse(self.line, start, stop, self.scope.knows, "sum")))
        return self.settled(equation(term, term)).left

    def chains(self, start: int, are_steps: bool = False) -> list[Link]:
        """The statements on a line. Steps may carry on from the line before, and stop at an expression."""
        links: list[Link] = []
        end, is_open = self.end if are_steps else None, self.is_open
        nodes: list[Any] = parse(self.line, start, len(self.line), self.scope.knows, "statements").children
        for node in nodes:
            children = node.children
            if node.data != "chain":
                links += map(Link, self.special(node))
                end, is_open = None, False
                continue
            if getattr(children[0], "type", "") != "RELATION":
                end, is_open, children = self.side(children[0], None), True, children[1:]
            if end is None:
                raise Misread("There is no expression before this to carry on from.", place_of(node))
            if not children and not are_steps:
                raise Misread("This needs a relation, such as =.", len(self.line.rstrip()))
            for sign, side in zip(children[::2], children[1::2], strict=True):
                if end.op is ops.LAW and not is_open:  # The same law is written out further.
                    end, sign = (links or self.links)[-1].statement.left, sign.update(value="~")
                links.append(Link(self.related(end, sign, side), not is_open))
                end, is_open = links[-1].statement.right, False
        if are_steps:
            self.end, self.is_open = end, is_open
        return links

    def side(self, node: Any, variable: Term | None) -> Term:
        if node.data != "law":
            return bare(self.build(node))
        name, parameters = node.children[0].strip(), self.build.arguments(node.children[1])
        family = name if name in "NtF" else "χ²"
        if variable is None or len(parameters) != 1 + (family in "NF"):
            raise Misread(HOW_TO_WRITE_A_LAW, place_of(node))
        if family == "N":
            pairs = zip((require_column(variable, "A normal law"), Var(variable)), parameters, strict=True)
            parameters = [same_shape(equation(*alike(*pair))).right for pair in pairs]
        elif not all(each.is_scalar for each in (variable, *parameters)):
            raise Misread(f"{family} is the law of a scalar, with scalar degrees of freedom.", place_of(node))
        return Term(ops.LAW, tuple(parameters), variable.shape, family)

    def related(self, left: Term, sign: Any, side: Any) -> Statement:
        relation, right = relation_of(sign), self.side(side, left)
        if (right.op is ops.LAW) != (relation == "~"):
            raise Misread(HOW_TO_WRITE_A_LAW, place_of(sign))
        if left == GAP:
            return self.settled(Statement(relation, (left, right)))
        statement = self.settled(Statement(relation, tuple(alike(left, right))))
        try:
            if same_shape(statement).is_inequality:
                require_square(statement.left, "an order")
        except DataError as error:
            raise Misread(str(error), place_of(sign)) from None
        return statement

    def settled(self, statement: Statement) -> Statement:
        """With any open size chosen, as in tr(I): so as to make the statement true, and otherwise as n."""
        unknown = open_sizes(*statement.terms)
        seen = [e for part in statement.parts for e in part.shape if e != 1 and not e.has(*unknown)]
        sizes = list(dict.fromkeys([self.scope.known["X"].shape[0], *seen]))
        # An I whose size had to be chosen is shown with that size.
        marked = {A: replace(A, data=None) for A in statement.parts if A.op is ops.IDENTITY and open_sizes(A)}
        terms, choices = [term.substitute(marked) for term in statement.terms], []
        for choice in islice(product(*([sympy.S.One] if "zero" in s.name else sizes for s in unknown)), 6):
            chosen = dict(zip(unknown, choice, strict=True))
            choices.append(replace(statement, terms=tuple(resized(term, chosen) for term in terms)))
        can_choose = len(choices) > 1 and GAP not in statement.terms
        return next((each for each in choices if can_choose and self.verdict(each)), choices[0])

    def special(self, node: Any) -> list[Statement]:
        first, *rest = node.children
        if node.data == "different":
            i, j = (Term(ops.INDEX, data=sympy.Symbol(name)) for name in (first[0], first[-1]))
            return [Statement("≠", (i, j))]
        if node.data == "properties":
            A = square(bare(self.build(first)))
            return [self.settled(each) for word in rest for each in meaning_of(word, A)]
        terms = list(map(self.build, node.children)) if rest else self.build.arguments(first)
        if len(terms) < 2 or open_sizes(*terms):
            raise Misread("Name two or more quantities: independent(u, v).", place_of(node))
        return [Statement(INDEPENDENT, tuple(terms))]

    def state(self, kind: str, start: int) -> None:
        self.add(kind, [link.statement for link in self.chains(start)])

    def add(self, kind: str, statements: list[Statement]) -> None:
        if kind == "using" and not self.is_sealed:
            self.results.append(tuple(statements))
        elif not self.is_sealed:
            (self.claims if kind == "claim" else self.hypotheses).extend(statements)
        for each in statements:
            if each not in self.question and not (kind == "given" and self.verdict(each)):
                raise DataError(
                    f"{each} is not among the terms of this exercise. If you need it, prove it first."
                )

    def declare(self, start: int) -> None:
        found = DECLARATION.match(self.line, start)
        if not found:
            raise Misread('Write a declaration as "let A: n×p", "let k > 0" or "let G = X\'X".', start)
        sign, rest = relation_of(found[2].replace(":=", "=")), found.end()
        is_positive = sign == ">" and self.line[rest:].strip() == "0"
        for name in re.split(r"\s*,\s*", found[1]):
            properties: list[Statement] = []
            if sign == "=":
                term = model.let(name, self.expression(rest, len(self.line)))
            elif sign == "~":
                term = distributed(name, self.line, rest, self.build)
            elif sign:
                term = model.scalar(name, is_positive)
            else:
                term, properties = described(name, self.line, rest, self.build)
            if not self.repeats(name, term):
                self.scope.declare(name, term)
                self.definitions += [equation(term, term.args[0])] if sign == "=" else []
                self.add("given", properties)
        if sign not in ("", "=") and not is_positive:
            self.state("given", start)

    def repeats(self, name: str, term: Term) -> bool:
        """Whether an answer declares what its exercise has already. It may not give that another meaning."""
        old = self.scope.known.get(name_key(name))
        if not self.is_sealed or old is None:
            return False
        is_the_same = (
            term.op is ops.NAME and old.shape == term.shape and self.verdict(equation(old, term.args[0]))
        )
        in_use = old.op is ops.SYMBOL or any(old in each.parts for each in self.question + self.definitions)
        if old != term and not is_the_same and (in_use or name_key(name) in self.scope.own):
            raise DataError(f"{name} already has a meaning in this exercise. Choose another name.")
        return old == term or bool(is_the_same)


def relation_of(sign: str) -> str:
    return next((relation for relation, pattern in SIGNS.items() if re.fullmatch(pattern, sign)), "")
