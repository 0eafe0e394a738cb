"""A problem set's solutions, as a student would write them in the notebook."""

import ast
import inspect

from hub.homework.problem_set import Copy, ProblemSet
from hub.homework.questions import Choice, Function, Number, Proof, Question, filled


def model_answer(copy: Copy, question: Question) -> str:
    """What replaces the blank in a notebook that gets full marks."""
    values = copy.values(question)
    if isinstance(question, Proof):
        return question.solved(values)
    if isinstance(question, Choice):
        return f'answer = "{question.right_label(values)}"'
    if not isinstance(question, Number | Function):
        return filled(question.why, values) or "An answer in words."
    name, inputs = question.variable, question.example() if isinstance(question, Function) else {}
    in_scope = [*inputs, *copy.version["data"]]
    parameters = inspect.signature(question.solution).parameters
    call = f"_{name}({', '.join(each if each in in_scope else repr(values[each]) for each in parameters)})"
    if isinstance(question, Function):
        return f"{_source(copy.set, name)}\n\n\ndef {name}({', '.join(inputs)}):\n    return {call}"
    return f"{_source(copy.set, name)}\n\n\n{name} = {call}"


def _source(problem_set: ProblemSet, name: str) -> str:
    """The solution under the name _name, after the imports, constants and functions that it uses."""
    nodes = ast.parse(problem_set.source).body
    own = next(node for node in nodes if isinstance(node, ast.FunctionDef) and node.name == name)
    own.name, own.decorator_list = f"_{name}", []
    needed: list[ast.stmt] = [own]
    for node in needed:  # The list grows as it is read.
        local = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
        used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)} - local
        needed += [other for other in nodes if other not in needed and used & _defines(other)]
    return "\n\n".join(ast.unparse(node) for node in nodes if node in needed)


def _defines(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        return {(each.asname or each.name).partition(".")[0] for each in node.names}
    if isinstance(node, ast.Assign):
        return {each.id for target in node.targets for each in ast.walk(target) if isinstance(each, ast.Name)}
    return {node.name} if isinstance(node, ast.FunctionDef) and not node.decorator_list else set()
