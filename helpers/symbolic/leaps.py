"""Which facts each step of a proof uses, and whether it uses too many at once."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from helpers.symbolic import operations as ops
from helpers.symbolic.facts import Facts, replaced, restated
from helpers.symbolic.functions import E, Var
from helpers.symbolic.report import Words
from helpers.symbolic.restricted import Fact
from helpers.symbolic.script import Script
from helpers.symbolic.statements import INDEPENDENT, Statement, equation
from helpers.symbolic.terms import Term

MOST_FACTS = 2
SQUARE, NORMALITY = Fact(Words("a square is never negative")), Fact(Words("normality"))
A_PROJECTION = "it is zᵀPz with z standard normal, that PP = P, and what tr(P) is"
RANKS = Fact(Words("the rules for a rank"))


class Mark(NamedTuple):
    facts: tuple[Fact, ...] = ()
    leap: bool = False
    show_first: Words | None = None

    @property
    def rests_on_leap(self) -> bool:
        return self.leap or any(fact.rests_on_leap for fact in self.facts)


class Marker(Facts):
    def __init__(self, script: Script) -> None:
        super().__init__(script)
        self.laws = {each for each in script.hypotheses if each.relation == "~"}
        self.mark, self.lines_before = cache(self.judge), cache(self.earlier_lines)

    def known_before(self, at: int) -> list[Fact]:
        return [*self.lines_before(at), *self.all]

    def earlier_lines(self, at: int) -> tuple[Fact, ...]:
        """What the chains that end before a step have shown, the latest first."""
        whole, start = self.script.chain_ending(at - 1) if at else (None, 0)
        if whole is None:
            return self.lines_before(at - 1) if at else ()
        marks = [self.mark(step) for step in range(start, at)]
        rests_on_leap = any(mark.rests_on_leap for mark in marks)
        line = Fact(
            Words(f"step {at}" if start == at - 1 else f"steps {start + 1} to {at}"),
            statements=restated([whole], self.script.errors),
            is_progress=rests_on_leap or self.is_progress(whole, {f for mark in marks for f in mark.facts}),
            rests_on_leap=rests_on_leap,
        )
        return (line, *self.lines_before(at - 1))

    def is_progress(self, line: Statement, used: set[Fact]) -> bool:
        """Whether a line says more than the facts that it used. One that only restates a fact is padding."""
        if len(used) != 1:
            return bool(used)
        [fact] = used
        if fact.is_progress or set(fact.statements) & set(self.script.hypotheses):
            return True
        if fact.is_result and not line.is_about_a_law:  # Moving its terms across is progress.
            return not any(self.are_routinely_equal(line.left, side) for side in fact.statements[0].terms)
        return bool(fact.inverses) and not fact.names and line.right.op is not ops.IDENTITY

    @cached_property
    def goals(self) -> list[Statement]:
        """What the proof is for and one fact does not give: its claims, or else the last such chain."""
        return self.aims(lambda goal: self.fewest(goal, self.all, int(goal.relation == "=")) is None)

    def fewest(self, step: Statement, facts: list[Fact], most: int, free: Sequence[Fact] = ()) -> Any:
        """The fewest facts that prove a step beside the free ones, or None if that takes more than `most`."""
        seen = visible(step.terms).union(*(mentioned_by(fact) for fact in free if fact.words))
        changed = {part for part in visible([step.left]) ^ visible([step.right]) if isinstance(part, Term)}

        def unlikeliness(chosen: Sequence[Fact]) -> tuple[int, int]:
            """The likeliest facts speak of what only one side shows, and of little else."""
            mentioned = set().union(*map(mentioned_by, chosen))
            return len(changed - mentioned), len(mentioned - seen)

        for count in range(most + 1):
            sets = [
                s for s in combinations(facts, count) if are_relevant(seen, s) or are_relevant(seen, s[::-1])
            ]
            for chosen in sorted(sets, key=unlikeliness):
                if self.prove(step, [*chosen, *free]):
                    return chosen
        return None

    def judge(self, at: int) -> Mark:
        """The mark of a step that is true."""
        link, known = self.script.links[at], self.known_before(at)
        step = link.statement
        if link.is_gap or step.is_about_a_law:
            return Mark() if link.is_gap else self.judge_law(step, known)
        mark = self.judge_relation(step, at, [])
        if mark.leap and (names := self.script.abbreviations):  # Naming a part must not make a leap.
            mark = self.judge_relation(written_out(step, names), at, [Fact(Words(), names)])
        return mark

    def judge_relation(self, step: Statement, at: int, free: list[Fact]) -> Mark:
        known = self.known_before(at)
        facts = both_bounds(step, self.lines_before(at)) or self.fewest(step, known, MOST_FACTS, free)
        if facts is None and not self.script.links[at].continues and known[0].is_progress:
            # A new equation may follow from the one above, as an expression follows from the one before.
            facts = self.fewest(step, known[1:], MOST_FACTS, known[:1])
            return Mark(leap=True) if facts is None else Mark((known[0], *facts))
        if facts is None:
            return Mark(leap=True)
        has_bound = any(each.is_inequality for fact in facts for each in fact.statements)
        if step.is_inequality and not has_bound and not self.prove(equation(*step.terms), facts):
            facts = (*facts, RANKS if ops.RANK in visible(step.terms) else SQUARE)
        elif finds_a_rank(step, facts):
            facts = (*facts, RANKS)
        if len(facts) <= MOST_FACTS and not self.proves_whole_claim(step, at, facts):
            return Mark(facts)
        lines = self.fewest(step, [fact for fact in known if fact.is_progress], MOST_FACTS)
        lines = lines or self.rewritten_inequality(step, self.lines_before(at))
        return Mark(lines) if lines else Mark(facts, leap=True)

    def rewritten_inequality(self, step: Statement, lines: tuple[Fact, ...]) -> tuple[Fact, ...]:
        """The line above and one more fact, if they give the same difference between the two sides."""
        above = lines[0].statements[0] if lines and step.is_inequality else None
        if not above or (above.relation, above.left.shape) != (step.relation, step.left.shape):
            return ()
        facts = self.fewest(equation(above.left - above.right, step.left - step.right), self.all, 1)
        return () if facts is None else (lines[0], *facts)

    def proves_whole_claim(self, step: Statement, at: int, facts: tuple[Fact, ...]) -> bool:
        """Whether a step takes as much as the whole claim does."""
        if all(fact.names for fact in facts) and self.is_claim_about_a_name(step, facts):
            return True
        # To close a name that an earlier step opened is nothing new.
        opened = {fact for before in range(at) for fact in self.mark(before).facts if fact.names}
        new = [fact for fact in facts if fact not in opened or fact.names[0] in visible([step.left])]
        if len(new) < 2 or any(fact.is_progress for fact in facts):
            return False
        goals = [g for g in self.goals if g.is_inequality or (g.relation == "=" and SQUARE not in facts)]
        return any(self.prove(goal, facts) for goal in goals)

    def is_claim_about_a_name(self, step: Statement, definitions: tuple[Fact, ...]) -> bool:
        """Hᵀ = H takes one definition, but opens it and closes it again. Other names may disguise that."""
        claims = [c for c in self.script.claims if c.relation == "=" and c.left.shape == step.left.shape]
        differences = [sign * (claim.left - claim.right) for claim in claims for sign in (1, -1)]
        names = tuple(fact.names[0] for fact in definitions)
        for name in names:
            others = tuple(each for each in names + self.script.abbreviations if each != name)
            left, right = written_out(step, others).terms
            is_on_both_sides = name in visible([left]) & visible([right])
            if is_on_both_sides and any(self.prove(equation(left - right, each), []) for each in differences):
                return True
        return False

    def judge_law(self, step: Statement, known: list[Fact]) -> Mark:
        """A law may be stated once its ingredients are at hand."""
        for fact, law in [(f, each) for f in known for each in f.statements if each.is_about_a_law]:
            facts = () if law == step else self.restating(law, step, known)
            if facts is not None and (law not in self.laws or len(facts) < 2):
                return Mark((fact, *facts))
        if step.relation == INDEPENDENT:
            return self.judge_independence(step, known)
        return self.judge_ratio(step, known) if step.right.data in "tF" else self.judge_moments(step, known)

    def restating(self, law: Statement, step: Statement, known: list[Fact]) -> Any:
        """The facts by which a step is an earlier law, with its variable or one parameter rewritten."""
        if step.relation != "~" or (law.right.data, law.left.shape) != (step.right.data, step.left.shape):
            return None
        pairs = zip((law.left, *law.right.args), (step.left, *step.right.args), strict=True)
        changes = [equation(old, new) for old, new in pairs if old != new]
        return self.fewest(changes[0], known, MOST_FACTS) if len(changes) == 1 else None

    def judge_moments(self, step: Statement, known: list[Fact]) -> Mark:
        """A normal or a χ² law needs its mean and its variance."""
        # Normality brings the rules for moments with it, and a projection's symmetry is taken as read.
        free = [f for f in known if f.rules or self.script.errors in f.names or self.laws & set(f.statements)]
        free.append(self.symmetries([name for fact in self.all for name in fact.names]))
        free += [line for line in known[:1] if line.is_progress]
        others, used = [fact for fact in known if fact not in free], [NORMALITY]
        parameters = step.right.args
        mean, variance = parameters if step.right.data == "N" else (parameters[0], 2 * parameters[0])
        shown = [each for line in known if line.is_progress for each in line.statements]
        rewrites = {each.left: each.right for each in shown if each.relation == "=" and not each.has_moments}
        u = replaced(step.left, rewrites)
        for moment in equation(E(u), mean), equation(Var(u), variance):
            facts = self.fewest(moment, others, MOST_FACTS, free)
            used += facts or ()
            opened = {fact for fact in used if fact.names or fact.inverses}
            if facts is None or len(opened) > 1 or len({*used} - {NORMALITY}) > MOST_FACTS:
                is_normal = step.right.data == "N"
                return Mark(leap=True, show_first=Words(moment if is_normal else A_PROJECTION))
        return Mark(tuple(dict.fromkeys(used)))

    def judge_independence(self, step: Statement, known: list[Fact]) -> Mark:
        """Each two of the quantities need an earlier independence, covariance of 0 or product of 0."""
        facts = [self.separating(u, v, known) for u, v in combinations(step.terms, 2)]
        return Mark(tuple(dict.fromkeys(filter(None, facts))), not all(facts), Words("a covariance is 0"))

    def judge_ratio(self, step: Statement, known: list[Fact]) -> Mark:
        """t and F need a χ² on the denominator's degrees of freedom, and its independence of the rest."""
        stated = [fact for fact in known if any(each.relation == INDEPENDENT for each in fact.statements)]
        for fact, law in [(f, each) for f in known for each in f.statements if each.right.data == "χ²"]:
            fits = self.is_true(equation(law.right.args[0], step.right.args[-1]))
            if fits and (independence := self.separating(step.left, law.left, stated)):
                return Mark((independence, fact))
        return Mark(leap=True, show_first=Words("the denominator holds a χ², independent of the numerator"))

    def separating(self, u: Term, v: Term, known: list[Fact]) -> Fact | None:
        """A fact that separates two quantities, of which one goes with u and the other with v."""

        def goes_with(a: Term, b: Term) -> bool:
            return a in b.parts or not self.is_true(Statement(INDEPENDENT, (a, b)))

        for fact in known:
            for a, b in separated(fact, self.random):
                if (goes_with(a, u) and goes_with(b, v)) or (goes_with(b, u) and goes_with(a, v)):
                    return fact
        return None


def separated(fact: Fact, random: set[Term]) -> Iterator[tuple[Term, ...]]:
    """The pairs that a fact shows to be independent or uncorrelated. AB = 0 does so for Az and Bᵀz."""
    for each in fact.statements:
        left, is_zero = each.left, each.relation == "=" and each.right.op is ops.ZERO
        if each.relation == INDEPENDENT:
            yield from combinations(each.terms, 2)
        elif is_zero and left.op is ops.COV:
            yield left.args
        elif is_zero and left.op is ops.MULTIPLY and fact.is_progress:
            for cut in range(1, len(left.args)):
                A, B = ops.multiplied(*left.args[:cut]), ops.multiplied(*left.args[cut:])
                yield from ((A @ z, B.T @ z) for z in random if A.shape[1] == z.shape[0] == B.shape[0])


def both_bounds(step: Statement, lines: Sequence[Fact]) -> tuple[Fact, ...]:
    """For a = b, the earlier lines that say a ≥ b and b ≥ a."""
    order = {"≥": 1, "≤": -1}
    bounds = [(line, line.statements[0]) for line in lines if line.statements[0].relation in order]
    found = {each.terms[:: order[each.relation]]: line for line, each in bounds}
    needed = step.terms, step.terms[::-1]
    return tuple(found[each] for each in needed) if step.relation == "=" and found.keys() >= {*needed} else ()


def finds_a_rank(step: Statement, facts: Sequence[Fact]) -> bool:
    """Whether a step gives a rank its value with no trace in sight, and no fact that speaks of a rank."""
    left, right = (visible([side]) for side in step.terms)
    is_told = any(ops.RANK in mentioned_by(fact) for fact in facts)
    return ops.RANK in left ^ right and ops.TRACE not in left | right and not is_told


def written_out(step: Statement, names: tuple[Term, ...]) -> Statement:
    for name in reversed(names):  # A later name may hold an earlier one.
        step = Statement(step.relation, tuple(replaced(side, {name: name.args[0]}) for side in step.terms))
    return step


def visible(terms: Iterable[Term]) -> set[Any]:
    """The names, matrices, inverses and operations that a reader sees in some terms."""
    parts = {part for term in terms for part in term.written}
    found: set[Any] = {part for part in parts if part.op in (ops.NAME, ops.INVERSE)}
    found |= {part for part in parts if part.op is ops.SYMBOL and not part.data.is_positive}
    found |= {part.args[0].inv() for part in parts if part.op is ops.POWER}
    return found | {part.op for part in parts} | {ops.TRACE for p in parts if p.op in (ops.SUM, *ops.MOMENTS)}


@lru_cache(maxsize=1024)
def mentioned_by(fact: Fact) -> set[Any]:
    definitions = [name.args[0] for name in fact.names]
    return visible([*fact.names, *definitions, *(term for each in fact.statements for term in each.terms)])


@lru_cache(maxsize=1024)
def triggers(fact: Fact) -> list[set[Any]]:
    """The sets of things of which a step has to show one, for a fact to bear on it."""
    found: list[set[Any]] = [{each} for each in (*fact.names[:1], *fact.rules[:2], *fact.inverses[:1])]
    found += [
        {A.args[0]} for A in fact.inverses[:1] if not fact.names
    ]  # It may be cancelled from both sides.
    for statement in fact.statements:
        sides = [{part for part in visible([side]) if isinstance(part, Term)} for side in statement.terms]
        sides = [{part for part in side if part.op is not ops.INVERSE} for side in sides]
        found += [
            side for side in sides if not any(side < other for other in sides) or not statement.left.args
        ]
    return found


def are_relevant(seen: set[Any], facts: Sequence[Fact]) -> bool:
    """Whether each fact speaks of something in the step, or in a fact before it. Others need not be tried."""
    if not facts:
        return True
    return any(need <= seen for need in triggers(facts[0])) and are_relevant(
        seen | mentioned_by(facts[0]), facts[1:]
    )
