import subprocess
import sys
from importlib import metadata

import pytest

from helpers.course import check_setup


@pytest.fixture(autouse=True)
def outside_jupyter(monkeypatch):
    monkeypatch.delenv("JPY_PARENT_PID", raising=False)


def faults():
    return {needed: (found, fix) for needed, found, fix in check_setup().rows if fix}


def test_a_good_installation_passes_without_loading_heavy_libraries():
    code = "import sys; from helpers.course import check_setup; print(check_setup()); print(*sys.modules)"
    lines = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert lines[0] == "Everything is in place."
    assert any(line.startswith("numpy>=") for line in lines)
    heavy = {"scipy", "pandas", "sympy", "matplotlib", "formulaic", "ipywidgets", "jupyter_server"}
    assert not heavy & set(lines[-1].split())


def test_old_and_missing_packages_are_named(monkeypatch):
    needed = ["numpy>=2.0", "scipy<0.1", "not-installed>=1", "unwanted; extra == 'test'"]
    monkeypatch.setattr(metadata, "requires", lambda _: needed)
    assert list(faults()) == ["scipy<0.1", "not-installed>=1"]
    assert faults()["not-installed>=1"][0] == "missing"
    assert "ask its admin for scipy<0.1" in faults()["scipy<0.1"][1]
    assert not check_setup().ok
    assert "scipy&lt;0.1" in check_setup()._repr_html_()


def test_an_old_python_is_named(monkeypatch):
    check_setup()  # its imports have to see the real version
    monkeypatch.setattr(sys, "version_info", (3, 10, 4))
    assert faults() == {"Python>=3.11": ("3.10.4", "Install Python 3.11 or later.")}


def test_missing_front_ends_are_named(monkeypatch, tmp_path):
    monkeypatch.setattr("jupyter_core.paths.jupyter_path", lambda _: [str(tmp_path)])
    assert list(faults()) == ["jupyterlab_widgets front end", "anywidget front end"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says which Python started the kernel")
def test_a_front_end_beside_the_kernel_alone_does_not_count(monkeypatch, tmp_path):
    (tmp_path / "share/jupyter/lab").mkdir(parents=True)
    manager = tmp_path / "share/jupyter/labextensions/@jupyter-widgets/jupyterlab-manager"
    manager.mkdir(parents=True)
    (manager / "package.json").touch()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [tmp_path / "bin/python", "-c", "echo; read _"], executable="sh", **pipes
    ) as server:
        server.stdout.readline()
        monkeypatch.setenv("JPY_PARENT_PID", str(server.pid))
        assert list(faults()) == ["anywidget front end"]
        assert "single-user server" in faults()["anywidget front end"][1]
