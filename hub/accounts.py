"""One unix user for each student, with a private home and a password."""

import grp
import pwd
import secrets
from contextlib import suppress

from hub.installation import Installation
from hub.people import People
from hub.system import HubError, run, write

# Containers on the same machine often run as user 1000 or so, and must not share an id with a student.
UIDS = range(50_000, 60_000)
UID_OPTIONS = [f"--key=UID_MIN={UIDS[0]}", f"--key=UID_MAX={UIDS[-1]}"]
GID_OPTIONS = [f"--key=GID_MIN={UIDS[0]}", f"--key=GID_MAX={UIDS[-1]}"]


def members(site: Installation) -> dict[str, pwd.struct_passwd]:
    """The accounts that this hub made, the grader's included. They are known by where their homes are."""
    in_range = [user for user in pwd.getpwall() if user.pw_uid in UIDS]
    return {user.pw_name: user for user in in_range if user.pw_dir == str(site.homes / user.pw_name)}


def users(site: Installation) -> dict[str, pwd.struct_passwd]:
    """Everyone who can log in: the students and the instructors."""
    return {name: user for name, user in members(site).items() if name != site.grader}


def students(site: Installation) -> dict[str, pwd.struct_passwd]:
    instructors = People.of(site).instructors
    return {name: user for name, user in users(site).items() if name not in instructors}


def exists(name: str) -> bool:
    """Whether a user or a group has this name. A campus directory's users are found only by name."""
    for look_up in (pwd.getpwnam, grp.getgrnam):
        with suppress(KeyError):
            return bool(look_up(name))
    return False


def refuse_taken(site: Installation, names: list[str]) -> None:
    ours = members(site)
    own_names = [site.group, site.grader]
    taken = [name for name in names if name in own_names or (name not in ours and exists(name))]
    if taken:
        raise HubError(
            f"Already a user or group on this machine: {', '.join(taken)}. "
            f"Choose another name in the roster, such as {taken[0]}2."
        )
    if not site.settings_file.exists() and any(map(exists, own_names)):
        raise HubError(f"A user or group is already called {site.group}. Choose another --prefix.")
    for name in names:
        if name not in ours and (site.homes / name).exists():
            raise HubError(f"{site.homes / name} is left from a deleted account. Move it away first.")


def listed_passwords(site: Installation) -> dict[str, str]:
    lines = site.passwords.read_text(encoding="utf-8").splitlines() if site.passwords.exists() else []
    return {name: password for name, _, password in (line.partition(",") for line in lines[1:])}


def give_passwords(site: Installation, names: list[str]) -> dict[str, str]:
    """Set random passwords of 54 bits. They have no digits, so no spreadsheet reads one as a number."""

    def four_letters() -> str:
        return "".join(secrets.choice("abcdefghjkmnpqrstuvwxyz") for _ in range(4))

    new = {name: "-".join(four_letters() for _ in range(3)) for name in names}
    rows = {"username": "password"} | listed_passwords(site) | new
    write(site.passwords, "".join(f"{name},{password}\n" for name, password in rows.items()), 0o600)
    run("chpasswd", input="".join(f"{name}:{password}\n" for name, password in new.items()))
    return new


def add_user(site: Installation, name: str, *options: str) -> None:
    # With no login shell, the password does not also open an ssh session outside the memory cap.
    place = ["--home-dir", str(site.homes / name), "--key=HOME_MODE=0700", "--shell=/usr/sbin/nologin"]
    run("useradd", "--user-group", "--no-log-init", *place, *UID_OPTIONS, *GID_OPTIONS, *options, "--", name)


def enrol(site: Installation, names: list[str]) -> list[str]:
    """Make the accounts that are missing. Returns those that got a password now."""
    ours = members(site)
    if not exists(site.group):
        run("groupadd", *GID_OPTIONS, site.group)
    if site.grader not in ours:
        add_user(site, site.grader, "--no-create-home")
    for name in names:
        if name not in ours:
            add_user(site, name, "--create-home", f"--skel={site.skeleton}", f"--groups={site.group}")
    # useradd writes "!" for no password. Looking for it also finds the accounts of an interrupted run.
    waiting = [name for name in names if run("getent", "shadow", name).split(":")[1] == "!"]
    if waiting:
        give_passwords(site, waiting)
    return waiting


def delete_all(site: Installation) -> None:
    """Delete the accounts and their group, but none of their files."""
    for name in members(site):
        run("userdel", "--", name)
    if exists(site.group):
        run("groupdel", site.group)
