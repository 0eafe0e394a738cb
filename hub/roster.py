"""The user names in a class list, however it was saved."""

import json
import re
import sys
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from pathlib import Path

from hub.system import HubError, first_lines

MAX_STUDENTS = 2000
MAX_MB = 5
SAFE_NAME = re.compile(r"[a-z][a-z0-9_-]*(\.[a-z0-9_-]+)*", re.ASCII)
# In order of preference. Headings are compared by their letters alone.
HEADINGS = [
    re.compile(r"username|login(name|id)?|sisloginid|netid|benutzername|anmeldename"),
    re.compile(r"user(id)?|account(name)?"),
    re.compile(r"(student)?(e?mail)(address|adresse)?"),
]
LIST_HEADING = re.compile(r"(student|user|login|account)s?(name|id)?s?|names?|id|roster")
# If a plain list starts with a word like these, the instructor is asked whether it is a heading.
MAYBE_HEADING = re.compile(
    r".*(user|login|account|name|student|mail|person|member|people|kennung|ident|nutzer|usuario|utilisateur).*"
    r"|(.|net|uni|campus|unix|ldap|sso|sis)id|upn|eppn|cn|alias|handle|class|list"
)
ROLE_HEADING = re.compile(r"role|rolle")
INSTRUCTOR_ROLE = re.compile(r"instructor|teacher|lecturer|professor|ta|teachingassistant")
IDENTIFYING = re.compile(
    r"student|id|sis(user|login)id|section|identifier|idnumber|(full|first|last|sur|user)?name|e?mail(address)?"
)
ADDRESS = re.compile(r"([^@]+)@[\w.-]+")


@dataclass
class Roster:
    names: list[str] = field(default_factory=list)
    teaches: dict[str, bool] = field(default_factory=dict)  # empty without a column of roles
    addresses: dict[str, str] = field(default_factory=dict)  # the user name for each e-mail address
    cells: dict[str, dict[str, str]] = field(default_factory=dict)  # by which a website knows each person


def letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).lower()


def read_rows(path: Path) -> dict[int, list[str]]:
    """The rows that are not empty, by line. `read_table` would need numbers to tell headings from data."""
    from helpers.data.cells import as_text
    from helpers.data.files import split_file
    from helpers.data.refusals import ReadError

    if not path.is_file():
        raise HubError(f"There is no file {path}.")
    with path.open("rb") as file:
        raw = file.read(MAX_MB * 10**6 + 1)
    if len(raw) > MAX_MB * 10**6:
        raise HubError(f"The roster is larger than {MAX_MB} MB. Save only the column of user names.")
    try:
        found = split_file(raw, sheet=0, separator=None, encoding=None)
        rows = found.at(found.lines)
    except ReadError as error:
        raise HubError(str(error)) from None
    cells = {line: [as_text(cell) for cell in row] for line, row in rows.items()}
    return {line: row for line, row in cells.items() if any(row) and not row[0].startswith("# ")}


def may_be_heading(first: str, others: list[str]) -> bool:
    """Whether it reads like a heading, or is the only line that is a mere word."""
    stands_out = first.isalpha() and len(others) > 1 and all(re.search(r"[\d@]", cell) for cell in others)
    return stands_out or (not re.search(r"[\d@]", first) and bool(MAYBE_HEADING.fullmatch(letters(first))))


def find_column(rows: dict[int, list[str]], wanted: str, enrolled: Collection[str]) -> tuple[int, int]:
    """The line of the headings (0 if there is none) and the position of the user names."""
    top = list(rows.items())[:30]
    filled = {k for row in rows.values() for k, cell in enumerate(row) if cell}
    for pattern in [re.compile(re.escape(letters(wanted)))] if wanted else HEADINGS:
        for line, row in top:
            for k, cell in enumerate(row):
                # A student called "login" must not hide the classmates listed above her.
                above = [r[k] for n, r in top if n < line and k < len(r) and SAFE_NAME.fullmatch(r[k])]
                if cell and pattern.fullmatch(letters(cell)) and (wanted or not above):
                    return line, k
    line, first = top[0]
    if len(filled) == 1 and not wanted:
        (k,) = filled
        cell, *others = (row[k] for row in rows.values())
        if LIST_HEADING.fullmatch(letters(cell)):
            return line, k
        if cell.lower() not in enrolled and may_be_heading(cell, others):
            raise HubError(
                f"Is {cell[:50]!r}, on line {line}, a heading or a user name? If it is a heading, "
                "name it with --column. If it is a user name, add a first line that says: username"
            )
        return 0, k
    raise HubError(
        f"No column is headed {wanted or 'username or email'}; line {line} has {first[:12]}. "
        "Add that heading, or name the column with --column."
    )


def is_safe(name: str) -> bool:
    return bool(SAFE_NAME.fullmatch(name)) and len(name) <= 32


def read_roster(path: Path, column: str = "", enrolled: Collection[str] = ()) -> Roster:
    """User names are in lower case. An e-mail address gives the part before its @."""
    rows, roster = read_rows(path), Roster()
    heading_line, k = find_column(rows, column, enrolled) if rows else (0, 0)
    headings = rows.get(heading_line, [])
    roles = [i for i, heading in enumerate(headings) if ROLE_HEADING.fullmatch(letters(heading))]
    kept = [i for i, heading in enumerate(headings) if i == k or IDENTIFYING.fullmatch(letters(heading))]
    lines: dict[str, int] = {}
    faults = []
    for line, row in rows.items():
        if line <= heading_line or row == headings or row[0] == "Points Possible":  # a row of Canvas's
            continue
        row = row + [""] * (max(len(headings), k + 1) - len(row))
        cell = row[k]
        address = ADDRESS.fullmatch(cell)
        name = (address[1] if address else cell).lower()
        if headings and any(row[len(headings) :]):
            faults.append(f"Line {line} has more cells than there are headings.")
        elif not name:
            faults.append(f"Line {line} has no user name.")
        elif not is_safe(name):
            faults.append(
                f"Line {line}: {cell[:50]!r} cannot be a user name. Start with a letter, "
                "and use at most 32 of a-z, 0-9, dots, hyphens and underscores."
            )
        elif lines.setdefault(name, line) != line:
            faults.append(f"Line {line} repeats {name}, from line {lines[name]}.")
        roster.addresses |= {each.lower(): name for each in row if ADDRESS.fullmatch(each)}
        roster.cells[name] = {headings[i]: row[i] for i in kept} or {"username": name}
        if roles:
            roster.teaches[name] = bool(INSTRUCTOR_ROLE.fullmatch(letters(row[roles[0]])))
    if faults:
        raise HubError(first_lines(faults, 20))
    if not 0 < len(lines) <= MAX_STUDENTS:
        raise HubError(f"The roster lists {len(lines)} students. It needs from 1 to {MAX_STUDENTS}.")
    roster.names = list(lines)
    return roster


def read_students(path: Path, column: str = "") -> dict[str, dict[str, str]]:
    """Each student's identifying cells, by their headings. Instructors are left out."""
    roster = read_roster(path, column)
    return {name: cells for name, cells in roster.cells.items() if not roster.teaches.get(name)}


if __name__ == "__main__":
    try:
        print(json.dumps(asdict(read_roster(Path(sys.argv[1]), sys.argv[2], sys.argv[3:]))))
    except (HubError, OSError) as error:
        sys.exit(str(error))
