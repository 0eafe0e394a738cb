"""Finding an author's mistakes in a problem set, before students do."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from hub.homework import in_notebook
from hub.homework.problem_set import Copy
from hub.homework.questions import Function, Number, Proof, call_with


@cache
def proof_fault(terms: str, template: str, solved: str) -> str:
    marked = in_notebook._mark_proof(terms, template, solved)
    if marked["error"] or marked["share"] < 1:
        return f"The solution is not a complete proof. {marked['error']} Try it in a %%proof cell:\n{solved}"
    claims = "\n".join(re.findall(r"(?m)^claim\b(.*)", terms))
    if in_notebook._mark_proof(terms, template, f"{claims}\n{claims}")["share"] > 0:
        return "The bare claim earns credit. Claim more, or allow fewer earlier results."
    return ""


def unanswerable(copy: Copy) -> Iterator[str]:
    """The proofs that this student could not finish. Any other solution has run when the copy was made."""
    for question in copy.set.questions:
        if isinstance(question, Proof):
            form = copy.forms[question.name]
            with copy.reporting_errors(question):
                solved = question.solved(copy.values(question))
                if fault := proof_fault(form["terms"], form["template"], solved):
                    yield f"{question.name}, for {copy.student}: {fault}"


def find_faults(copies: Sequence[Copy]) -> Iterator[str]:
    for copy in copies:
        yield from unanswerable(copy)
        if any(re.search(r"[\a\b\f\r\t\v]", cell.source) for cell in copy.notebook().cells):
            yield r'A backslash, as in \beta, became a control character. Write that string as r"...".'
        for question in copy.set.questions:
            if isinstance(question, Number | Function):
                with copy.reporting_errors(question):
                    for fault in _numeric_faults(copy, question):
                        yield f"{question.name}, for {copy.student}: {fault}"


def _numeric_faults(copy: Copy, question: Number | Function) -> Iterator[str]:
    values = copy.values(question)
    as_answer = question.as_asked if isinstance(question, Function) else call_with
    for number, (mistake, _) in enumerate(question.wrong, 1):
        if question.assess(as_answer(mistake, values), values)[0]:
            yield f"Wrong answer {number} passes."
    if isinstance(question, Number) and not isinstance(right := call_with(question.solution, values), tuple):
        right = np.asarray(right, dtype=float)
        if question.atol is None and 0 < abs(right).max() < 1e-8:
            yield "The answer is tiny. Set atol=1e-8 if it is a zero, or atol=0 if it is not."
        # The notebook promises that four digits are enough.
        rounded = np.vectorize(lambda entry: float(f"{entry:.4g}"))(right)
        if (right != right.round()).any() and not question.assess(rounded, values)[0]:
            yield "Four digits are not enough: a wrong answer is too close to the right one."
