"""The shipped hub, used through Chromium by two students. The tests run in order, as a term would."""

import json
import socket
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import nbformat
import pytest

from tests.browser.lab import PANEL
from tests.hub.pages import arrive, log_in, open_notebook

if sys.platform == "linux":
    from hub import accounts, daemon, processes

pytestmark = pytest.mark.hub
LESSON = "lessons/04-hat-matrix.ipynb"
ANSWER = "my_answer = 'worth keeping'"


@pytest.fixture(scope="module")
def notebooks(hub, chromium):
    opened = {}
    for name in (hub.ada, hub.bob):
        page = arrive(chromium, hub, name)
        assert page.url.startswith(f"{hub.url}user/{name}/lab")
        assert page.url.endswith("/tree/lessons/00-start-here.ipynb")
        opened[name] = open_notebook(page, hub, name, LESSON)
    return opened


def uid_of(hub, name):
    return accounts.students(hub.site)[name].pw_uid


def saved(hub, name):
    return nbformat.read(hub.site.homes / name / LESSON, as_version=4)


def test_two_students_run_lesson_04_and_move_a_slider(hub, notebooks):
    for name, notebook in notebooks.items():
        notebook.run_all()
        kinds = {output["output_type"] for outputs in notebook.outputs() for output in outputs}
        assert "display_data" in kinds and "error" not in kinds
        sliders = "[f for f in live_figures() if f._setup['controls'][0]['kind'] == 'slider']"
        model = notebook.python(f"{sliders}[0].model_id", "from helpers.figures.widget import live_figures")
        index = next(i for i, outputs in enumerate(notebook.outputs()) if model in json.dumps(outputs))
        figure = notebook.figure(index).wait()
        low, before = figure.slide(0.1), figure.wait().pixels()
        assert figure.slide(0.9) > low
        assert figure.wait().pixels() != before
        assert notebook.python("os.getuid()", "import os") == uid_of(hub, name)


def test_a_kernel_is_complete_compiled_and_single_threaded(hub, notebooks):
    ask = notebooks[hub.ada].python
    assert ask("check_setup().ok", "from helpers.course import check_setup")
    assert ask("os.environ['OPENBLAS_NUM_THREADS']", "import os, helpers, sympy") == "1"
    assert ask("[os.path.exists(m.__cached__) for m in (helpers, sympy)]") == [True, True]
    assert not ask("bool(importlib.util.find_spec('debugpy'))", "import importlib.util")
    assert not ask("os.access(helpers.__path__[0], os.W_OK)")
    config = hub.as_student(hub.ada, "jupyter", "server", "--show-config").stdout
    assert "NoDelayConnection" in config


def test_a_fresh_copy_appears_beside_the_students_own(hub, notebooks):
    notebooks[hub.ada].python("0", "!matrix-ols fresh 04")
    fresh = hub.site.homes / hub.ada / "lessons/04-hat-matrix.fresh-1.ipynb"
    assert fresh.read_bytes() == (hub.clone / "notebooks/04-hat-matrix.ipynb").read_bytes()


def test_only_a_students_own_password_logs_in(hub, chromium):
    for name in (hub.ada, hub.site.grader, hub.name("stranger")):
        page = log_in(chromium, hub, name, hub.password(hub.bob))
        assert page.get_by_text("Invalid username or password").inner_text()
        page.context.close()
    assert not accounts.exists(hub.name("stranger"))


def test_another_students_server_is_refused(hub, notebooks):
    page = notebooks[hub.bob].page.context.new_page()
    assert page.goto(f"{hub.url}user/{hub.ada}/lab").status == 403
    assert page.goto(f"{hub.url}hub/admin").status == 403
    page.close()
    fetch = "lambda who: requests.get(f'%suser/{who}/api/contents', headers=token).status_code"
    token = "import os, requests; token = {'Authorization': 'token ' + os.environ['JUPYTERHUB_API_TOKEN']}"
    codes = notebooks[hub.bob].python(f"list(map({fetch % hub.url}, {[hub.bob, hub.ada]}))", token)
    assert codes == [200, 403]
    with pytest.raises(HTTPError, match="403") as refusal:
        urlopen(hub.site.api_url("proxy") + "/api/routes")
    refusal.value.close()


def test_other_students_files_and_the_hubs_secrets_are_refused(hub, notebooks):
    site = hub.site
    kernel = notebooks[hub.ada].python(
        "[os.getpid(), get_connection_file()]", "import os\nfrom ipykernel import *"
    )
    secrets = [site.passwords, site.token, site.log, site.private / "jupyterhub_cookie_secret"]
    secrets.append(f"/proc/{notebooks[hub.bob].python('os.getppid()')}/fd/2")  # the log, by another door
    for path in [site.homes / hub.ada / LESSON, f"/proc/{kernel[0]}/environ", kernel[1], *secrets]:
        assert "Permission denied" in hub.as_student(hub.bob, "cat", path).stderr, path
    assert hub.as_student(hub.bob, "cat", LESSON).returncode == 0
    assert json.loads(Path(kernel[1]).read_bytes())["transport"] == "ipc"
    token = notebooks[hub.ada].python("os.environ['JUPYTERHUB_API_TOKEN']")
    command_lines = hub.as_student(hub.bob, "sh", "-c", "cat /proc/[0-9]*/cmdline").stdout
    assert "jupyterhub-singleuser" in command_lines
    assert token not in command_lines and site.token.read_text() not in command_lines


def test_everything_listens_on_loopback_only(hub, notebooks):
    students = processes.owned_by([uid_of(hub, name) for name in notebooks])
    pids = daemon.own_programs(hub.site) + [process.pid for process in students]
    sockets = {str(fd.resolve().name) for pid in pids for fd in Path(f"/proc/{pid}/fd").iterdir()}
    rows = [
        line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()
    ]
    listening = [row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in sockets]
    assert len(listening) >= 5  # the proxy twice, the hub and two servers
    assert {address.split(":")[0] for address in listening} == {"0100007F"}


def test_a_runaway_cell_fails_while_the_class_carries_on(hub, notebooks):
    ada, bob = notebooks[hub.ada], notebooks[hub.bob]
    greedy = "hoard = []\ntry:\n    for _ in range(30): hoard.append(b'x' * 10**8)\nexcept MemoryError: pass"
    assert 5 <= ada.python("len(hoard)", greedy) < 10
    assert bob.python("len(b'x' * 10**8)") == 10**8
    # Four processes of 700 MB each keep within the limit for one, but not within the student's.
    child = [str(hub.site.python), "-c", "import time; hoard = b'x' * 700_000_000; time.sleep(8)"]
    many = f"del hoard\nimport subprocess\nchildren = [subprocess.Popen({child}) for _ in range(4)]"
    assert ada.python("[child.wait() for child in children]", many).count(-9) >= 2
    assert bob.python("H.shape[0] == H.shape[1]")


def test_a_late_student_and_a_lesson_update_harm_nobodys_work(hub, notebooks, chromium):
    ada = notebooks[hub.ada]
    ada.page.evaluate(
        f"text => {PANEL}.content.widgets.find(cell => cell.model.sharedModel.source.includes('check(\"'))"
        ".model.sharedModel.setSource(text)",
        ANSWER,
    )
    ada.command("docmanager:save")
    source = hub.clone / "notebooks/04-hat-matrix.ipynb"
    lesson = nbformat.read(source, as_version=4)
    lesson.cells[0].source += "\n\nA correction."
    nbformat.write(lesson, source)
    hub.commit()
    source.write_text(source.read_text().replace("A correction.", "The instructor's own answer."))
    passwords, pid = accounts.listed_passwords(hub.site), daemon.hub_pid(hub.site)

    said = hub.set_up([hub.ada, hub.name("late")])
    assert "of whom 1 new" in said and f"left as they were: {hub.bob}" in said
    assert passwords.items() < accounts.listed_passwords(hub.site).items()
    assert daemon.hub_pid(hub.site) == pid and ada.python("len(children)") == 4
    arrive(chromium, hub, hub.name("late")).context.close()
    ada.page.goto(hub.url)
    ada.page.wait_for_url("**/00-start-here.ipynb")
    for name in (hub.ada, hub.name("late")):
        assert saved(hub, name).cells[0].source.endswith("A correction.")
    assert ANSWER in [cell.source for cell in saved(hub, hub.ada).cells]


def test_a_new_password_ends_the_old_one_and_its_logins(hub, notebooks, chromium):
    old, page = hub.password(hub.bob), notebooks[hub.bob].page
    assert hub.command("password", hub.bob).split()[-1] == hub.password(hub.bob) != old
    page.goto(hub.url)
    assert "/hub/login" in page.url
    assert log_in(chromium, hub, hub.bob, old).get_by_text("Invalid username or password").inner_text()


def test_saved_work_survives_a_restart_and_a_cull(hub, notebooks, chromium):
    for notebook in notebooks.values():
        notebook.page.context.close()
    assert "until you run `restart`" in hub.set_up([hub.ada], "--idle-minutes=0.15")
    hub.command("restart")
    assert daemon.working_now(hub.site) == []
    arrive(chromium, hub, hub.ada).context.close()
    assert hub.ada in hub.command("status")
    assert daemon.wait_until(lambda: not daemon.working_now(hub.site), 90)
    assert f"Culling server {hub.ada}" in hub.site.log.read_text()
    assert processes.owned_by([uid_of(hub, hub.ada)]) == []


def test_tls_after_a_crash_serves_the_same_work(hub, chromium, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    make = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    subprocess.run([*make, "-out", certificate, "-keyout", key], check=True, capture_output=True)
    processes.kill(processes.look_at(daemon.hub_pid(hub.site)))
    assert daemon.wait_until(lambda: not daemon.hub_pid(hub.site), 10)
    said = hub.set_up([hub.ada], "--idle-minutes=60", "--certificate", certificate, "--key", key)
    assert f"https://127.0.0.1:{hub.port}/" in said
    notebook = open_notebook(arrive(chromium, hub, hub.ada), hub, hub.ada, LESSON)
    assert ANSWER in notebook.page.evaluate(f"{PANEL}.model.toString()")
    assert notebook.python("6 * 7") == 42
    notebook.close()


def test_a_bad_request_is_refused_before_anything_changes(hub):
    before = hub.site.record.read_bytes(), hub.site.passwords.read_bytes()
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
    assert before == (hub.site.record.read_bytes(), hub.site.passwords.read_bytes())
