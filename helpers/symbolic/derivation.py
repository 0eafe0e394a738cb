"""A proof with every step marked: right, wrong, or a leap."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from helpers.symbolic import report
from helpers.symbolic.assumptions import assuming
from helpers.symbolic.facts import LONGEST_NAME
from helpers.symbolic.leaps import Marker
from helpers.symbolic.mistakes import likely_mistake
from helpers.symbolic.report import Row, Words, listed, sentence
from helpers.symbolic.route import Route
from helpers.symbolic.script import GAP, Script
from helpers.symbolic.statements import Statement, invertible
from helpers.symbolic.terms import Term
from helpers.symbolic.typeset import latex
from helpers.symbolic.verdict import WORST_FIRST, Counterexample, Verdict

MOST_ADVICE = 3  # Working out what to show first takes time, so only the first few leaps are told.
FAULTS = {"refuted": "is wrong", "leap": "is true, but is a leap"}
FAULTS |= dict.fromkeys(["tested", "unknown"], "is not proved")


class Step:
    """One step, with its `expression`, `reason` and `verdict`, and the `facts` that it used."""

    def __init__(self, proof: "Derivation", at: int) -> None:
        self.proof, self.at, self.link = proof, at, proof.script.links[at]
        self.statement, self.reason = self.link.statement, self.link.reason
        self.expression = self.statement.right

    @cached_property
    def verdict(self) -> Verdict:
        if self.link.is_gap:
            return Verdict("unknown", Words("A line is still to be filled in."))
        verdict = self.proof.script.verdict(self.statement)
        for A in self.statement.divisors if verdict and self.proof.script.claims else ():
            if not self.proof.may_invert(A):
                doubt = Words("Nothing here says that ", A, " can be inverted, or divided by.")
                return Verdict("unknown", doubt)
        return verdict

    @property
    def leap(self) -> bool:
        """Whether the step is true, but does too much at once."""
        return bool(self.verdict) and self.proof.marker.mark(self.at).leap

    @property
    def facts(self) -> list[str]:
        return [str(fact.words) for fact in self.proof.marker.mark(self.at).facts] if self.verdict else []


class Derivation:
    """The outcome of `derive`. Its status is that of its weakest step, and says nothing of leaps."""

    def __init__(self, script: Script, shows_facts: bool = True) -> None:
        self.script, self.shows_facts = script, shows_facts
        self.steps = tuple(Step(self, at) for at in range(len(script.links)))
        self.start = self.steps[0].statement.left if self.steps else None
        self.results = [script.verdict(each) for each in sum(script.results, ())]
        # Only the first wrong step is blamed, since those after it may be right but for that one.
        self.wrong = next((step for step in self.steps if step.verdict.status == "refuted"), None)
        self.marked = self.steps[: self.wrong.at + 1] if self.wrong else self.steps
        self.verdicts = self.results + [step.verdict for step in self.marked]

    @cached_property
    def marker(self) -> Marker:
        return Marker(self.script)

    def may_invert(self, A: Term) -> bool:
        """Whether the claim and the hypotheses show that A has an inverse."""
        granted = self.script.divisors(self.script.question)
        return A in granted or bool(self.script.verdict(invertible(A), *map(invertible, granted)))

    @cached_property
    def remaining(self) -> list[Statement]:
        """What is still to be shown of each claim."""
        true_steps = [step.statement for step in self.marked if step.verdict]
        routes = [Route(true_steps, claim, self.script) for claim in self.script.claims]
        return [route.remaining() for route in routes if not route.is_complete()]

    @property
    def status(self) -> str:
        statuses = [verdict.status for verdict in self.verdicts]
        return min([*statuses, "unknown" if self.remaining else "proved"], key=WORST_FIRST.index)

    @property
    def complete(self) -> bool:
        """Whether every step is right, none is a leap, and the claim is reached."""
        return bool(self) and not any(step.leap for step in self.steps)

    @property
    def credit(self) -> float:
        """The share of the way that right steps have covered, from 0 to 1."""
        if self.complete or not self.script.claims:
            return float(self.complete)
        true_steps = [step for step in self.marked if step.verdict]
        sound = [step.statement for step in true_steps if not self.marker.mark(step.at).rests_on_leap]
        shares = [self.share_covered(Route(sound, claim, self.script)) for claim in self.script.claims]
        return min(0.9, sum(shares) / len(shares))

    def share_covered(self, route: Route) -> float:
        """Of the facts that a claim needs, the share that what remains of it needs no more."""
        marker, remaining = self.marker, route.remaining()
        if route.is_complete():
            return 1.0
        whole, left = (len(marker.needed(each, marker.all)) for each in (route.claim, remaining))
        if not whole or not (left or marker.prove(remaining, [])):  # What cannot be counted earns nothing.
            return 0.0
        return max(0, whole - max(left, 1)) / whole

    @property
    def counterexample(self) -> Counterexample | None:
        """The counterexample to the first step that is wrong."""
        return self.wrong.verdict.counterexample if self.wrong else None

    def __bool__(self) -> bool:
        return self.status == "proved"

    def next_step(self) -> Words:
        """A step to take from where the proof stands."""
        target, at = next(iter(self.remaining), None), len(self.marked) - bool(self.wrong)
        if step := next((step for step in self.marked if step.leap or step.link.is_gap), None):
            target, at = self.spanning(step) or target, step.at
        return self.advice(target, at) if target else Words("Nothing is left to show.")

    def spanning(self, step: Step) -> Statement | None:
        """What has to be shown at a step. For a gap, that reaches to the next expression written."""
        if not step.link.is_gap:
            return step.statement
        start = step.statement.left
        end = next((later.expression for later in self.steps[step.at :] if later.expression != GAP), None)
        return Statement(step.statement.relation, (start, end)) if end and end.shape == start.shape else None

    def advice(self, target: Statement, at: int) -> Words:
        if not target.is_about_a_law:
            return self.marker.advice(target, self.marker.known_before(at))
        mark = self.marker.judge_law(target, self.marker.known_before(at))
        if mark.leap:
            return Words("First show that ", mark.show_first, ".")
        return Words("Now state that ", target, ".")

    @cached_property
    def rows(self) -> list[Row]:
        return [self.row(step) for step in self.steps]

    def row(self, step: Step) -> Row:
        row = Row(step.statement, "unmarked", step.link.continues, step.at + 1, step.reason)
        if step.link.is_gap:
            return replace(row, status="unfinished")
        if step not in self.marked:
            return row
        if not step.verdict:
            slip = likely_mistake(step.statement, self.script) if step is self.wrong else None
            return replace(row, status=step.verdict.status, finding=step.verdict.finding(slip))
        if not self.shows_facts:
            return replace(row, status="proved")
        if step.leap:
            is_early = sum(earlier.leap for earlier in self.steps[: step.at]) < MOST_ADVICE
            advice = self.advice(step.statement, step.at) if is_early else ""
            return replace(row, status="leap", finding=Words("True, but too much for one step. ", advice))
        facts = Words(*listed(fact.words for fact in self.marker.mark(step.at).facts))
        remark = facts if facts or step.reason else Words("algebra")
        return replace(row, status="proved", remark=None if str(remark) == step.reason else remark)

    @cached_property
    def summary(self) -> tuple[str, Words]:
        """The look of the whole, and one or two sentences on it."""
        for result in self.results:
            if not result:
                failure = Words("The earlier result ", *result.statements, " fails. ", result.finding())
                return result.status, failure
        for row in sorted(self.rows, key=lambda row: row.status != "refuted"):
            if row.status in FAULTS:
                later = "" if self.marked == self.steps else " The steps after it are not marked."
                return row.status, Words(f"Step {row.number} {FAULTS[row.status]}.{later}")
        hint = Words(" ", self.next_step()) if self.script.wants_hint else ""
        if any(step.link.is_gap for step in self.steps):
            return "unfinished", Words("Fill in each line that is left open.", hint)
        if self.remaining:
            so_far = "Every step so far is right. " * bool(self.steps)
            return "unfinished", Words(so_far, "It remains to show that ", *listed(self.remaining), ".", hint)
        has_sizes = any(not part.is_scalar for step in self.steps for part in step.statement.parts)
        return "proved", Words("Every step holds for all sizes." if has_sizes else "Every step holds.")

    def opening(self) -> Words:
        script, results = self.script, [Words(*listed(each)) for each in self.script.results]
        if any(len(str(result)) > LONGEST_NAME for result in results):  # Steps cite those by number.
            results = [Words(f"({number}) ", result) for number, result in enumerate(results, 1)]
        terms: dict[str, Any] = {
            "Let": script.definitions,
            "Given": script.hypotheses,
            "Using": results,
            "To show:": script.claims,
        }
        return Words(*(sentence(word, items) for word, items in terms.items()))

    def assuming(self) -> Words:
        return assuming([each for verdict in self.verdicts for each in verdict.assumed])

    def __repr__(self) -> str:
        first = f"{self.status}: {self.summary[1]} {self.opening()}{self.assuming()}".strip()
        return "\n".join([first, *report.rows_text(self.rows)])

    def html(self) -> str:
        look, words = self.summary
        closing = report.aside(report.badge(look) + Words(words, " ", self.assuming()).html())
        opening = report.heading(self.script.title) + report.aside(self.opening().html())
        return opening + report.rows_html(self.rows) + closing

    def _repr_html_(self) -> str:
        return report.panel(self.summary[0], self.html())


latex.register(Derivation, lambda derivation: report.rows_latex(derivation.rows))
