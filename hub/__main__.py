"""`python3 -m hub`: set up and run a JupyterHub for one class."""

import sys

if sys.platform != "linux" or sys.version_info < (3, 11):
    sys.exit("The hub needs Linux and Python 3.11 or later, as on Debian 12 or Ubuntu 24.04.")

import argparse
import os
import time
from contextlib import nullcontext, suppress
from dataclasses import fields
from pathlib import Path

from hub import accounts, daemon, logins
from hub.homework import arguments
from hub.installation import SYSTEM_PATH, Installation, Settings
from hub.people import People
from hub.setup_command import set_up
from hub.system import HubError, one_at_a_time
from hub.watchdog import watch


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m hub", description="A JupyterHub for one class.")
    subcommands = parser.add_subparsers(dest="command", required=True)

    def add(name: str, purpose: str) -> argparse.ArgumentParser:
        command = subcommands.add_parser(name, help=purpose, description=purpose)
        command.add_argument("--prefix", default="/opt/matrix-ols", help="the hub's folder (%(default)s)")
        return command

    option = add("setup", "install or update, add the roster's new students, and start").add_argument
    option("roster", type=Path, help="a CSV, text or xlsx file with user names or e-mail addresses")
    option("--column", default="", help="the heading of the user names, if it is not found")
    instructor = "who sees the class page; give it once for each instructor"
    option("--instructor", action="append", type=str.lower, metavar="NAME", help=instructor)
    option("--homework", action="store_true", default=None, help="add homework")
    option("--port", type=int, help=f"at first {Settings.port}")
    option("--listen", metavar="ADDRESS", help=f"at first {Settings.listen}; any other needs a certificate")
    option("--certificate", type=os.path.abspath, help="the TLS certificate chain, as PEM")
    option("--key", type=os.path.abspath, help="its private key")
    option("--no-certificate", action="store_true", help="go back to plain HTTP, on 127.0.0.1")
    option("--memory-mb", type=int, help=f"for a kernel, twice that in all; at first {Settings.memory_mb}")
    option("--idle-minutes", type=float, help=f"before a server is stopped; at first {Settings.idle_minutes}")
    add("status", "say whether the hub is running, and who is working")
    add("start", "start the hub")
    add("stop", "stop the hub and the students' servers")
    add("restart", "stop, then start")
    add("watch", "start the hub, and again whenever it dies; the systemd unit runs this")
    add("password", "give a student a new password, and log them out").add_argument("student")
    arguments.add_commands(add, on_hub=True)
    removal = add("remove", "stop the hub and delete its accounts, keeping their files")
    removal.add_argument("--yes", action="store_true", help="do not ask first")
    return parser.parse_args()


def new_password(site: Installation, student: str) -> None:
    if student not in accounts.users(site):
        raise HubError(f"There is no student {student!r}.")
    if not daemon.hub_pid(site):
        raise HubError("Start the hub first, so that it can end the student's old logins.")
    print(f"{student}'s password is now {logins.new_password(site, student)}")


def confirm_removal(site: Installation) -> None:
    warning = f"This ends the course and deletes {len(accounts.users(site))} accounts."
    with suppress(EOFError):
        if input(f"{warning} Type {site.group} to go on: ").strip() == site.group:
            return
    raise HubError("Nothing was removed. In a script, add --yes.")


def remove(site: Installation) -> None:
    daemon.stop(site)
    # Move the files where only root can go, since a later account could get the same user id and own them.
    kept = site.private / time.strftime("removed-%Y-%m-%d-%H%M%S")
    kept.mkdir()
    class_files = [site.homes, site.exchange, site.runtime, site.released, site.grading, site.passwords]
    for path in filter(Path.exists, [*class_files, site.people, site.private / "jupyterhub.sqlite"]):
        path.rename(kept / path.name)
    accounts.delete_all(site)
    print(f"The accounts are gone. Their files and marks are in {kept}")


def run_homework_command(site: Installation, request: argparse.Namespace) -> None:
    if not site.settings.homework:
        raise HubError("This hub has no homework. Run `setup` again with --homework.")
    if Path(sys.prefix) != site.env:  # Only the hub's own Python has nbgrader.
        os.execve(site.python, [str(site.python), "-Pm", "hub", *sys.argv[1:]], site.environment)
    from hub.homework import commands
    from hub.homework.on_hub import HubCourse

    commands.run(HubCourse(site), request)


def run_command(site: Installation, request: argparse.Namespace) -> None:
    command = request.command
    if command == "setup":
        given = {field.name: getattr(request, field.name, None) for field in fields(Settings)}
        changes = {name: value for name, value in given.items() if value is not None}
        if request.no_certificate:
            changes = {"certificate": "", "key": "", "listen": Settings.listen} | changes
        set_up(site, request.roster, request.column, request.instructor, changes)
    elif not site.settings_file.exists():
        raise HubError(f"There is no hub in {site.prefix}. Run `setup`, or give its --prefix.")
    elif command == "password":
        new_password(site, People.of(site).user_name(request.student))
    elif command == "watch":
        watch(site)
    elif command == "remove":
        if not request.yes:
            confirm_removal(site)
        remove(site)
    elif command in arguments.COMMANDS:
        run_homework_command(site, request)
    else:
        if command in ("stop", "restart"):
            daemon.stop(site)
        if command in ("start", "restart"):
            daemon.start(site)
        print(daemon.describe(site))
        if command == "status":
            working = ", ".join(daemon.working_now(site)) or "nobody"
            print(f"Students: {len(accounts.students(site))}. Working now: {working}. Log: {site.log}")


def main() -> None:
    request = parse_arguments()
    os.umask(0o022)
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), SYSTEM_PATH])
    site = Installation(request.prefix)
    try:
        if os.geteuid():
            raise HubError("This needs root, to manage the students' accounts. Put sudo in front.")
        waits = site.settings_file.exists() and request.command not in ("status", "watch")
        with one_at_a_time(site.private) if waits else nullcontext():
            run_command(site, request)
    except (HubError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run the same command to carry on.")


if __name__ == "__main__":
    main()
