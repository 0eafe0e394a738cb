"""The shipped hub on 127.0.0.1, set up by its own command, with accounts that are removed afterwards."""

import os
import secrets
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from hub import accounts, exchange, logins
from hub.installation import Installation
from tests.course.release import unpack_release

ROOT = Path(__file__).resolve().parents[2]
SYSTEM_PYTHON = "/usr/bin/python3"  # one that students can run
FOLDERS, FILES = ("helpers", "hub", "notebooks"), ("pyproject.toml", "README.md", "LICENSE", ".gitignore")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Hub:
    """An instructor's private clone of the work tree, and the hub that it sets up."""

    def __init__(self, scratch, release=False):
        self.tag = f"molstest{secrets.token_hex(3)}"
        self.site, self.port = Installation(f"/tmp/{self.tag}"), free_port()
        self.clone, self.roster = scratch / "clone", scratch / "roster.csv"
        self.clone.mkdir()
        self.git("init")
        if release:
            unpack_release(self.clone, *FOLDERS, *FILES)
            self.commit()
        else:
            self.take_work_tree()

    def take_work_tree(self):
        """What `git pull` does for an instructor."""
        for folder in FOLDERS:
            shutil.rmtree(self.clone / folder, ignore_errors=True)
            shutil.copytree(ROOT / folder, self.clone / folder)
        for name in FILES:
            shutil.copy(ROOT / name, self.clone)
        self.commit()

    @property
    def url(self):
        return self.site.settings.url

    @property
    def instructor(self):
        return self.name("teacher")

    def git(self, *arguments):
        author = ["-c", "user.name=Test", "-c", "user.email=test@localhost"]
        subprocess.run(["git", *author, *arguments], cwd=self.clone, check=True, capture_output=True)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Change the course")

    def attempt(self, *arguments, input=""):
        command = [SYSTEM_PYTHON, "-Bm", "hub", *map(str, arguments), "--prefix", str(self.site.prefix)]
        return subprocess.run(command, cwd=self.clone, input=input, capture_output=True, encoding="utf-8")

    def command(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def set_up(self, names, *options):
        self.roster.write_text("\n".join(["username", *names]), encoding="utf-8")
        return self.command("setup", self.roster, "--port", self.port, *options)

    def name(self, word):
        return f"{self.tag}-{word}"

    def password(self, name):
        return accounts.listed_passwords(self.site)[name]

    def uid(self, name):
        return accounts.users(self.site)[name].pw_uid

    @contextmanager
    def new_students(self, *words):
        """Yields accounts that nobody has used. Afterwards they have no server and nothing to collect."""
        names = [self.name(f"{word}-{secrets.token_hex(3)}") for word in words]
        accounts.enrol(self.site, names)
        exchange.create_folders(self.site)
        try:
            yield names
        finally:
            for name in names:
                self.stop_server(name)
                for submission in exchange.folder_of(self.site, name, "inbound").iterdir():
                    submission.rename(self.site.homes / name / submission.name)

    def stop_server(self, name):
        """The hub forgets the user, but the account stays."""
        logins.end_logins(self.site, name)

    def write_as(self, name, path, text):
        """Write a file in a student's home, with their rights."""
        script = 'mkdir -p "$(dirname "$0")" && cat > "$0"'
        assert self.as_student(name, "sh", "-c", script, path, input=text).returncode == 0

    def as_student(self, name, *command, **options):
        """Run a program with a student's rights, in their home."""
        user = accounts.users(self.site)[name]
        env = {
            "HOME": user.pw_dir,
            "PATH": f"{self.site.env}/bin:/usr/bin:/bin",
            "MATRIX_OLS_EXCHANGE": str(self.site.exchange / name),
        }
        rights = {
            "user": user.pw_uid,
            "group": user.pw_gid,
            "extra_groups": os.getgrouplist(name, user.pw_gid),
        }
        return subprocess.run(
            command, cwd=user.pw_dir, env=env, capture_output=True, encoding="utf-8", **rights, **options
        )


@contextmanager
def throwaway_hub(release=False):
    """Yields a Hub that is not yet set up, of the work tree or of release 0.2.0."""
    assert os.geteuid() == 0, "This makes unix accounts, so it needs root."
    with TemporaryDirectory() as scratch:
        hub = Hub(Path(scratch), release)
        assert not hub.site.prefix.exists()
        try:
            yield hub
        finally:
            if hub.site.settings_file.exists():
                hub.take_work_tree()
                hub.command("remove", "--yes")
            if hub.site.prefix.exists():
                shutil.rmtree(hub.site.prefix)
