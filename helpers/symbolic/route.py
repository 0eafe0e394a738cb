"""How far the true steps of a proof have come towards its claim."""

from helpers.symbolic import operations as ops
from helpers.symbolic.prover import set_up
from helpers.symbolic.report import Words
from helpers.symbolic.restricted import FAILURES, Fact, Restricted
from helpers.symbolic.script import Script
from helpers.symbolic.statements import INDEPENDENT, REVERSED, Statement, composed, equation
from helpers.symbolic.terms import Term


class Route:
    """The expressions of a proof, joined by its steps. Routinely equal expressions count as one."""

    def __init__(self, steps: list[Statement], claim: Statement, script: Script) -> None:
        self.claim, self.steps = claim, steps
        # A name that the claim does not use is only an abbreviation, so it is written out.
        names = tuple(each.left for each in script.definitions if each.left not in claim.parts)
        self.restricted = Restricted([*steps, claim], [Fact(Words(), names)], set())
        prepared, form = self.restricted.prepared(equation(claim.left, claim.left))
        self.form = set_up(prepared, form=form)
        self.edges = [
            (step.left, step.relation, step.right) for step in steps if step.relation != INDEPENDENT
        ]
        self.edges += [(b, REVERSED[relation], a) for a, relation, b in self.edges if relation in REVERSED]

    def same(self, a: Term, b: Term) -> bool:
        if ops.LAW in (a.op, b.op):
            return a.data == b.data and all(map(self.same, a.args, b.args))
        try:
            return a == b or self.form.are_equal(self.restricted.plain(a), self.restricted.plain(b))
        except FAILURES:
            return False

    def reached(self, start: Term) -> list[tuple[str, Term]]:
        """Every expression that the steps relate to `start`, with the relation, the nearest first."""
        found = [("=", start)]
        for relation, term in found:
            for a, step, b in self.edges:
                if (wider := composed(relation, step)) and (wider, b) not in found and self.same(a, term):
                    found.append((wider, b))
        return found

    def is_complete(self) -> bool:
        claim = self.claim
        if claim.relation == INDEPENDENT:
            groups = [step.terms for step in self.steps if step.relation == INDEPENDENT]
            return any(all(any(self.same(a, b) for b in group) for a in claim.terms) for group in groups)
        enough = {"≥": "≥>=", "≤": "≤<="}.get(claim.relation, claim.relation)
        ends = [end for relation, end in self.reached(claim.left) if relation in enough]
        if any(self.same(end, claim.right) for end in ends):
            return True
        # The same claim with its terms moved across, as in A - B = 0.
        starts = [a for a, *_ in self.edges if a.shape == claim.left.shape and claim.relation != "~"]
        pairs = ((a, end) for a in starts for relation, end in self.reached(a) if relation in enough)
        return any(self.same(start - end, claim.left - claim.right) for start, end in pairs)

    def remaining(self) -> Statement:
        """What is left to show, between the last lines that are equal to the claim's two sides."""
        if self.claim.relation == INDEPENDENT:
            return self.claim
        return Statement(self.claim.relation, tuple(map(self.last_equal, self.claim.terms)))

    def last_equal(self, side: Term) -> Term:
        written = [term for step in self.steps for term in step.terms]
        equal = [term for relation, term in self.reached(side) if relation == "="]
        return max(equal, key=lambda term: written.index(term) if term in written else -1)
