"""The facts that a proof may use, and a next step that one of them allows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from helpers.symbolic import operations as ops
from helpers.symbolic.deciding import find_proof, follows
from helpers.symbolic.functions import Cov, E, Var, rank
from helpers.symbolic.prover import set_up
from helpers.symbolic.readable import Readable
from helpers.symbolic.report import Words, listed
from helpers.symbolic.restricted import FAILURES, Fact, Restricted
from helpers.symbolic.script import Script
from helpers.symbolic.setting import Setting
from helpers.symbolic.statements import INDEPENDENT, Statement, declared, equation
from helpers.symbolic.symbols import model_of
from helpers.symbolic.terms import Term

STEPS = 3000  # for one attempt: a step that takes more is no small one
LONGEST_NAME = 32  # characters that fit beside a step
RULES = [
    Fact(Words("the rules for E"), rules=(ops.E,)),
    Fact(Words("the rule for Var"), rules=(ops.VAR, ops.COV, ops.E)),  # Var is defined by E.
    Fact(Words("the rules for a gradient"), rules=(ops.GRADIENT,)),
    Fact(Words("the rules for a trace"), rules=(ops.TRACE,)),
]


class Facts:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.statements = [link.statement for link in script.links if not link.is_gap] + script.question
        self.parts = list(dict.fromkeys(part for each in self.statements for part in each.parts))[::-1]
        self.random, stated = self.randomness()
        # They are listed in the order in which one would usually use them.
        self.all = [*self.results(), *self.definitions(), *RULES, *self.hypotheses(stated), *self.inverses()]
        self.all += self.full_rank()
        self.routine = Fact(Words())
        self.allow_routine_facts()

    def randomness(self) -> tuple[set[Term], list[Statement]]:
        """The random symbols, and the hypotheses together with the model's own."""
        stated = self.script.hypotheses + [each for each in declared(self.statements) if each.has_moments]
        if any(each.has_moments for each in self.statements):
            with suppress(*FAILURES):
                y = model_of(self.script.errors)[0]
                setting = Setting(equation(Var(y), E(y) @ y.T), stated, self.script.errors)
                setting.plain(Var(y) @ E(y))
                return setting.moments.random, stated + sorted(setting.moments.defaults_used, key=repr)
        return set(), stated

    def results(self) -> Iterator[Fact]:
        claimed = [set(claim.terms) for claim in self.script.claims]
        for number, result in enumerate(self.script.results, 1):
            if not any(set(each.terms) in claimed for each in result):
                words = named(result, f"earlier result {number}")
                yield Fact(words, statements=restated(result, self.script.errors), is_result=True)

    def definitions(self) -> Iterator[Fact]:
        for name in (part for part in self.parts if part.op is ops.NAME):
            # The definition of e brings that of ŷ, since e is also y - Xb.
            inner = [part for part in name.args[0].written if (str(name), str(part)) == ("e", "ŷ")]
            words = Words("the model") if name == self.script.errors else Words("the definition of ", name)
            inverses = tuple(A for A in name.args if A.op is ops.INVERSE and not A.is_scalar)
            yield Fact(words, (name, *inner), inverses)

    def hypotheses(self, stated: list[Statement]) -> Iterator[Fact]:
        for each in stated:
            means = [mean for mean in stated if mean.left.op is ops.E and each.left.op is ops.VAR]
            yield Fact(named([each], "a hypothesis"), statements=restated([each, *means], self.script.errors))

    def full_rank(self) -> Iterator[Fact]:
        X = self.script.scope.known["X"]
        full = equation(rank(X), X.shape[1])
        if full.left in self.parts and full not in self.script.question and self.is_true(full):
            yield Fact(Words(full), statements=(full,))

    def inverses(self) -> Iterator[Fact]:
        inverted = [A for A in self.script.divisors(self.statements) if not A.is_scalar]
        for A in inverted:  # To invert a product is to invert its factors.
            inverses = tuple(B.inv() for B in (A, *inverted) if B == A or B in A.args)
            yield Fact(Words("the inverse of ", A), inverses=inverses)

    def allow_routine_facts(self) -> None:
        """Allow the symmetry of a name, ŷ = Hy and e = My, unless they are what the proof is for."""
        aims = self.aims(lambda aim: aim.relation != "=" or not self.prove(aim, []))
        aims = [aim for aim in aims if aim.relation == "="]
        symmetries = self.symmetries([each.left for each in self.script.definitions])
        opened = [symmetries, Fact(Words(), self.script.abbreviations)]
        if not (symmetries.statements and any(self.prove(aim, opened) for aim in aims)):
            self.routine = symmetries
        for fact in self.second_definitions():
            if not any(self.prove(aim, [fact]) for aim in aims):
                self.all.append(fact)

    def aims(self, takes_work: Callable[[Statement], bool]) -> list[Statement]:
        """The claims that take some work, or without any claim the last chain that does."""
        chains = (self.script.chain_ending(at)[0] for at in reversed(range(len(self.script.links))))
        found = (s for s in self.script.claims or chains if s and (s.is_about_a_law or takes_work(s)))
        return list(found if self.script.claims else islice(found, 1))

    def second_definitions(self) -> Iterator[Fact]:
        """Books also define ŷ as Hy, and e as My. That M is symmetric takes one fact, as it does for H."""
        known, own = self.script.scope.known, self.script.scope.own
        if own.keys() & {"b", "yhat", "e", "H", "M"}:
            return
        H, M, y = known["H"], known["M"], known["y"]
        for name, matrix in (known["yhat"], H), (known["e"], M):
            if name in self.parts:
                statement = equation(name, matrix @ y)
                yield Fact(Words(statement), names=(M,) * (matrix == M), statements=(statement,))
        if M in self.parts:
            yield Fact(Words(equation(M.T, M)), names=(M,), statements=(equation(M.T, M),))

    def are_routinely_equal(self, a: Term, b: Term) -> bool:
        return a.shape == b.shape and self.prove(equation(a, b), [])

    def is_true(self, statement: Statement) -> bool:
        return follows(statement, self.script.hypotheses, self.script.errors)

    def symmetries(self, names: list[Term]) -> Fact:
        claims = [equation(A.T, A) for A in names if A.shape[0] == A.shape[1] != 1]
        return Fact(Words(), statements=tuple(filter(self.is_true, claims)))

    def prove(self, statement: Statement, facts: Sequence[Fact]) -> bool:
        """Whether routine algebra and these facts are enough. Plain substitution is tried first."""
        pairs = [
            (each.left, each.right) for fact in facts for each in fact.statements if each.relation == "="
        ]
        put_in = replace(statement, terms=tuple(replaced(side, dict(pairs)) for side in statement.terms))
        others = [fact for fact in facts if not fact.statements]
        for each, known in [(put_in, others)] * (put_in != statement) + [(statement, list(facts))]:
            with suppress(*FAILURES):
                claim, form = Restricted([each], [*known, self.routine], self.random).prepared(each)
                if find_proof(claim, [], STEPS * (1 if each.relation == "=" else 3), form):
                    return True
        return False

    def needed(self, statement: Statement, facts: list[Fact]) -> list[Fact]:
        """Some of the facts that prove a statement, of which none can be spared."""
        if statement.is_about_a_law:
            return []
        for fact in facts[::-1]:
            if self.prove(statement, fewer := [each for each in facts if each is not fact]):
                facts = fewer
        return facts if self.prove(statement, facts) else []

    def advice(self, statement: Statement, known: list[Fact]) -> Words:
        """A smaller step towards a statement, from either of its ends."""
        facts = self.needed(statement, known)
        takes = Words("It takes ", *listed(fact.words for fact in facts), ". ") if facts[1:] else Words()
        for side, other in statement.terms, statement.terms[::-1]:
            lines = list(self.next_lines(side, facts))
            # A line after which its fact is needed no more is surely a step forward.
            done = (
                e for e in lines if self.prove(equation(e[1], other), [f for f in facts if f is not e[0]])
            )
            for fact, line in chain(done, lines):
                opening = "First use " if side == statement.left else "Work back with "
                return Words(takes, opening, fact.words, ": ", equation(side, line), ".")
        if statement.is_inequality:
            return Words(takes, "First write the difference of the two sides as a sum of squares.")
        is_routine = not facts and self.prove(statement, [])
        return Words(takes, "Multiply out, and collect." if is_routine else "Put in a line between the two.")

    def next_lines(self, term: Term, facts: list[Fact]) -> Iterator[tuple[Fact, Term]]:
        """What each fact alone makes of an expression."""
        written, errors = [link.statement.left for link in self.script.links], self.script.errors
        for fact in facts:
            rewrites = {each.left: each.right for each in fact.statements if each.relation == "="}
            rewrites |= {name: name.args[0] for name in fact.names}
            if errors in fact.names and errors not in term.written:
                y, mean = model_of(errors)
                rewrites = {y: mean + errors}
            line = replaced(replaced(term, rewrites), {name: name.args[0] for name in fact.names[1:]})
            if line == term and not fact.names:
                with suppress(*FAILURES):
                    restricted = Restricted([unchanged := equation(term, term)], [fact], self.random)
                    claim, form = restricted.prepared(unchanged)
                    line = Readable(set_up(claim, form=form)).polynomial(form.of(claim.left), *term.shape)
                    line = restricted.revealed(line)
            if line not in written and not self.are_routinely_equal(term, line):
                yield fact, line


def named(statements: Iterable[Statement], otherwise: str) -> Words:
    words = Words(*listed(statements))
    return words if len(str(words)) <= LONGEST_NAME else Words(otherwise)


def replaced(term: Term, rewrites: dict[Term, Term]) -> Term:
    """A term with some of its written parts replaced. What stands inside a name stays."""
    if term in rewrites or term.op in (ops.NAME, ops.ASSUME):
        return rewrites.get(term, term)
    return term.map(lambda arg: replaced(arg, rewrites))


def restated(statements: Iterable[Statement], errors: Term) -> tuple[Statement, ...]:
    """With what they say in other words: a law gives moments, and those of ε give those of y."""
    found, (y, mean) = list(statements), model_of(errors)
    for each in found:
        u, value, more = each.left, each.right, []
        if each.relation == "~" and value.data == "N":
            more = [equation(E(u), value.args[0]), equation(Var(u), value.args[1])]
        elif each.relation == INDEPENDENT and u.shape[1] == value.shape[1] == 1:
            more = [equation(Cov(u, value), 0)]
        elif each.relation == "=" and u in (Var(errors), Var(y)):
            more = [equation(Var(errors), value), equation(Var(y), value)]
            if any(other.left == E(errors) and other.right.op is ops.ZERO for other in found):
                more.append(equation(E(errors @ errors.T), value))
        elif each.relation == "=" and u == E(errors):
            more = [equation(E(y), mean + value)]
        found += [new for new in more if new not in found]
    return tuple(found)
