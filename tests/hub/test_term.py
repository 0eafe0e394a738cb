"""What the instructor does during a term: updates, new passwords, restarts and changed settings."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest

from hub.system import wait_until
from tests.browser.lab import PANEL
from tests.hub.browsing import arrive, log_in, open_notebook

if sys.platform == "linux":
    from hub import accounts, daemon, processes

pytestmark = pytest.mark.hub
LESSON = "lessons/04-hat-matrix.ipynb"
ANSWER = "my_answer = 'worth keeping'"


@pytest.fixture
def restore_settings(hub):
    settings = hub.site.settings
    yield
    hub.site.save(settings)
    hub.command("restart")


@pytest.fixture
def restore_clone(hub):
    """Drops what is not committed. A commit may stay, since `setup` publishes it to everyone."""
    yield
    hub.git("restore", ".")


@contextmanager
def preloader_paused(hub):
    """Holds up every server that starts."""
    commands = {pid: Path(f"/proc/{pid}/cmdline").read_bytes() for pid in daemon.hub_processes(hub.site)}
    (pid,) = (pid for pid, command in commands.items() if b"hub.preloader\0server" in command)
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


def saved(hub, name):
    return nbformat.read(hub.site.homes / name / LESSON, as_version=4)


def answer_an_exercise(browser, hub, name):
    """Log in, type an answer into lesson 04 and save it. Returns the open notebook."""
    notebook = open_notebook(arrive(browser, hub, name), hub, name, LESSON)
    index = next(i for i, cell in enumerate(saved(hub, name).cells) if 'check("' in cell.source)
    notebook.edit(index, ANSWER)
    notebook.command("docmanager:save")
    return notebook


def test_a_late_student_and_a_lesson_update_harm_nobodys_work(hub, enrol, browser, restore_clone):
    ada, bob = enrol("ada", "bob")
    late = hub.name("late")
    notebook = answer_an_exercise(browser, hub, ada)
    kernel = notebook.python("os.getpid()", "import os")
    source = hub.clone / "notebooks/04-hat-matrix.ipynb"
    lesson = nbformat.read(source, as_version=4)
    lesson.cells[0].source += "\n\nA correction."
    nbformat.write(lesson, source)
    hub.commit()
    source.write_text(source.read_text().replace("A correction.", "The instructor's own answer."))
    passwords, pid = accounts.listed_passwords(hub.site), daemon.hub_pid(hub.site)

    said = hub.set_up([ada, late])
    assert "of whom 1 new" in said and bob in said.partition("left as they were:")[2]
    assert passwords.items() < accounts.listed_passwords(hub.site).items()
    assert daemon.hub_pid(hub.site) == pid and notebook.python("os.getpid()") == kernel
    arrive(browser, hub, late).context.close()
    hub.stop_server(late)
    assert saved(hub, late).cells[0].source.endswith("A correction.")

    # The tab has been open all along. What it saves must not undo the update that a second tab brings.
    old_tab = notebook.page.evaluate(f"{PANEL}.model.toString()")
    for _ in range(2):
        notebook.page.reload()
        notebook.page.locator("strong", has_text="This lesson was updated").wait_for()
        _, title, *others = (cell.source for cell in saved(hub, ada).cells)
        assert title.endswith("A correction.") and ANSWER in others
        hub.write_as(ada, LESSON, old_tab)


def test_a_first_login_by_a_link_and_with_the_rosters_address_opens_that_lesson(hub, enrol, browser):
    (ada,) = enrol("ada")
    hub.roster.write_text(f"username,email\n{ada},A.Lovelace@example.edu")
    hub.command("setup", hub.roster)
    page = log_in(
        browser, hub, "a.lovelace@example.edu", hub.password(ada), f"user-redirect/lab/tree/{LESSON}"
    )
    assert (
        page.locator(".jp-Notebook h1").first.inner_text().startswith(saved(hub, ada).cells[0].source[2:12])
    )


def test_a_new_password_ends_a_login_whose_server_is_starting(hub, enrol, browser):
    (bob,) = enrol("bob")
    with preloader_paused(hub):
        page = log_in(browser, hub, bob)
        page.wait_for_url("**/spawn-pending/**")
        old, command = hub.password(bob), ThreadPoolExecutor(1).submit(hub.command, "password", bob)
        assert wait_until(lambda: hub.password(bob) != old, 60)
        assert daemon.call_api(hub.site, f"users/{bob}")["servers"][""]["pending"] == "spawn"
    assert command.result().split()[-1] == hub.password(bob)
    assert "/hub/login" in page.request.get(hub.url).url
    assert processes.owned_by([hub.uid(bob)]) == []


def test_a_new_password_ends_the_old_one_and_its_logins(hub, enrol, browser):
    (bob,) = enrol("bob")
    old, page = hub.password(bob), arrive(browser, hub, bob)
    assert hub.command("password", bob).split()[-1] == hub.password(bob) != old
    page.goto(hub.url)
    assert "/hub/login" in page.url
    assert log_in(browser, hub, bob, old).get_by_text("Invalid username or password").inner_text()


def test_saved_work_survives_a_restart_and_a_cull(hub, restore_settings, enrol, browser):
    (ada,) = enrol("ada")
    answer_an_exercise(browser, hub, ada).page.context.close()
    assert ada in hub.command("status")
    assert "until you run `restart`" in hub.set_up([ada], "--idle-minutes=0.15")
    hub.command("restart")
    assert daemon.working_now(hub.site) == []
    page = log_in(browser, hub, ada)
    assert wait_until(lambda: ada in daemon.working_now(hub.site), 90)
    page.context.close()
    assert wait_until(lambda: not daemon.working_now(hub.site), 180)
    assert f"Culling server {ada}" in hub.site.log.read_text()
    assert processes.owned_by([hub.uid(ada)]) == []
    assert ANSWER in [cell.source for cell in saved(hub, ada).cells]


def test_tls_waits_for_a_restart_and_the_unit_revives_a_dead_hub(
    hub, restore_settings, enrol, browser, tmp_path
):
    (ada,) = enrol("ada")
    work = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(ANSWER)])
    work.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(work, hub.site.homes / ada / "answers.ipynb")
    shutil.chown(hub.site.homes / ada / "answers.ipynb", ada)
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    subprocess.run([*make, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    log_in(browser, hub, ada).context.close()
    assert wait_until(lambda: ada in daemon.working_now(hub.site), 90)
    hub.set_up([ada], "--certificate", certificate, "--key", key)
    said = hub.command("status")
    assert f"running at http://127.0.0.1:{hub.port}/" in said
    assert f"`restart`, which moves it to https://127.0.0.1:{hub.port}/" in said

    unit = hub.site.private / f"{hub.site.group}.service"
    verdict = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert verdict.returncode == 0 and unit.name not in verdict.stderr
    service = dict(line.split("=") for line in unit.read_text().splitlines() if "=" in line)
    options = {"cwd": service["WorkingDirectory"], "stdout": subprocess.PIPE}
    with subprocess.Popen(service["ExecStart"].split(), **options) as watchdog:
        try:
            processes.kill(dead := daemon.hub_pid(hub.site))
            assert wait_until(lambda: daemon.hub_pid(hub.site) not in (None, dead), 90)
            assert f"running at https://127.0.0.1:{hub.port}/" in hub.command("start")
        finally:
            watchdog.terminate()
    notebook = open_notebook(arrive(browser, hub, ada), hub, ada, "answers.ipynb")
    assert ANSWER in notebook.page.evaluate(f"{PANEL}.model.toString()")
    assert notebook.python("6 * 7") == 42


def test_a_bad_request_is_refused_before_anything_changes(hub):
    before = hub.site.settings_file.read_bytes(), hub.site.passwords.read_bytes()
    new = hub.name("new")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        for names, options, reason in [
            ([new, "root"], [], "Already a user or group on this machine: root"),
            ([new, hub.site.grader], [], "Already a user"),
            ([new, new.upper()], [], "Line 3 repeats"),
            ([new, "../x"], [], "cannot be a user name"),
            ([new], ["--port", busy.getsockname()[1]], "is in use"),
            ([new], ["--key", hub.roster], "matching pair"),
        ]:
            hub.roster.write_text("\n".join(["username", *names]))
            done = hub.attempt("setup", hub.roster, *options)
            assert done.returncode == 1 and reason in done.stderr and "Traceback" not in done.stderr
    assert not accounts.exists(new)
    assert before == (hub.site.settings_file.read_bytes(), hub.site.passwords.read_bytes())


def test_a_damaged_lesson_is_not_published(hub):
    before = (hub.site.lessons / "04-hat-matrix.ipynb").read_bytes()
    (hub.clone / "notebooks/04-hat-matrix.ipynb").write_bytes(before[:-20])
    hub.commit()
    hub.roster.write_text(f"username\n{hub.name('first')}")
    done = hub.attempt("setup", hub.roster)
    hub.git("reset", "--hard", "HEAD~")
    assert done.returncode == 1 and "04-hat-matrix.ipynb is not a valid notebook" in done.stderr
    assert (hub.site.lessons / "04-hat-matrix.ipynb").read_bytes() == before


def test_remove_asks_first(hub):
    done = hub.attempt("remove", input="y\n")
    assert f"Type {hub.site.group} to go on" in done.stdout and "Nothing was removed" in done.stderr
    assert accounts.exists(hub.instructor) and daemon.hub_pid(hub.site)
