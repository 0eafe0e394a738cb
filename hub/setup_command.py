"""The `setup` command. Everything is checked before anything changes, and every step can be repeated."""

import json
import os
import secrets
import subprocess
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hub import accounts, daemon, exchange
from hub.installation import CLONE, Installation, Settings
from hub.people import People
from hub.publishing import check_lessons, export_course, publish_lessons
from hub.roster import Roster, is_safe
from hub.setup_checks import check_machine, check_settings
from hub.software import build_environment, configure_servers, roster_python
from hub.system import HubError, require_free, run, write
from hub.watchdog import SYSTEMD_UNIT


def load_roster(site: Installation, roster: Path, column: str) -> Roster:
    """Run roster.py in another Python, since it needs packages that the system's Python lacks."""
    if not roster.is_file():
        raise HubError(f"There is no file {roster}.")
    with TemporaryDirectory() as scratch:
        python = roster_python(site, Path(scratch))
        command: list[Any] = [python, "-Bm", "hub.roster", roster.resolve(), column, *accounts.users(site)]
        done = subprocess.run(command, cwd=CLONE, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise HubError(f"{roster} was refused, and nothing has changed.\n{done.stderr.strip()}")
    return Roster(**json.loads(done.stdout))


def updated_people(site: Installation, roster: Roster, named: list[str] | None) -> People:
    """--instructor replaces those remembered, and the roster's roles then settle the people that it lists."""
    people = People.of(site)
    if unsafe := [name for name in named or [] if not is_safe(name)]:
        raise HubError(f"--instructor takes a user name, such as teacher, and {unsafe[0]!r} cannot be one.")
    kept = [name for name in people.instructors if roster.teaches.get(name, True)] if named is None else named
    instructors = {*kept, *(name for name, teaches in roster.teaches.items() if teaches)}
    return People(sorted(instructors), people.addresses | roster.addresses)


def make_folders(site: Installation, settings: Settings) -> None:
    site.private.mkdir(0o700, parents=True, exist_ok=True)
    os.chown(site.prefix, 0, 0)
    site.prefix.chmod(0o755)
    site.save(settings)
    for folder in (site.homes, site.runtime, site.exchange):
        folder.mkdir(0o711, exist_ok=True)
    if not site.token.exists():
        write(site.token, secrets.token_hex(32), 0o600)
    write(site.private / f"{site.group}.service", SYSTEMD_UNIT.format(site=site))


def set_up(
    site: Installation, roster: Path, column: str, instructors: list[str] | None, changes: dict[str, Any]
) -> None:
    before = site.settings
    settings = replace(before, **changes)
    check_settings(settings)
    check_machine(site, settings)
    if not daemon.hub_processes(site) or settings.port != before.port:
        require_free(settings.listen, settings.port)
    check_lessons()
    listed = load_roster(site, roster, column)
    people = updated_people(site, listed, instructors)
    names = list(dict.fromkeys(listed.names + people.instructors))
    accounts.refuse_taken(site, names)

    daemon.note_served_url(site)
    make_folders(site, settings)
    export_course(site)
    build_environment(site, settings)
    configure_servers(site)
    if publish_lessons(site):
        print("The lessons are published. A student's copy is updated when they next open it.")
    new = accounts.enrol(site, names)
    promoted = set(people.instructors) - set(People.of(site).instructors)
    people.save(site)
    if settings.homework:
        exchange.create_folders(site)
        run(site.python, "-Pm", "hub.homework.after_setup", env=site.environment)
    enrolled = accounts.students(site)
    print(f"Students: {len(enrolled)}, of whom {len(enrolled.keys() & new)} new. Passwords: {site.passwords}")
    print(f"Instructors: {', '.join(people.instructors) or 'none. Name one with --instructor NAME'}.")
    if absent := sorted(enrolled.keys() - names):
        print(f"Not on this roster, and left as they were: {', '.join(absent)}")
    if waiting := sorted(promoted.difference(new)):
        print(f"To see the class page, log out and in again: {', '.join(waiting)}")
    if daemon.is_out_of_date(site) and not daemon.working_now(site):
        daemon.stop(site)
    daemon.start(site)
    if daemon.is_out_of_date(site):
        print("Students are working, so the hub was not restarted.")
    print(daemon.describe(site))
