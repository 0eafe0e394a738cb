"""Installing what the hub and the students run: the Python packages, the course and the proxy."""

import hashlib
import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from hub.installation import CLONE, Installation, Settings
from hub.publishing import git_in_clone
from hub.system import run, write

# This is npm's package. PyPI's of the same name ignores TLS settings and delays websocket messages.
PROXY = "configurable-http-proxy@5"
ROSTER_PACKAGES = ("beautifulsoup4", "numpy", "pandas", "python-calamine")
# Jupyter installs these, and works without them. debugpy opens a port on which any classmate could run code.
# rfc3987-syntax costs every server 17 MB and a second, to validate international URLs that it never gets.
UNWANTED = ("debugpy", "rfc3987-syntax")


def requirements(folder: Path, *extras: str) -> list[str]:
    project = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    optional = [line for name in extras for line in project["optional-dependencies"][name]]
    return project["dependencies"] + optional


def pip_install(python: Path, *arguments: str | Path) -> None:
    run(python, "-Im", "pip", "install", "--quiet", "--no-compile", *arguments)


def roster_python(site: Installation, scratch: Path) -> Path:
    """A Python that can read a roster. Until the hub has its own, a small one is made in `scratch`."""

    def needed(folder: Path) -> list[str]:
        return [line for line in requirements(folder) if line.startswith(ROSTER_PACKAGES)]

    if (site.private / "packages.done").exists() and needed(site.course) == needed(CLONE):
        return site.python
    run(sys.executable, "-m", "venv", scratch)
    python = scratch / "bin/python"
    pip_install(python, *needed(CLONE))
    return python


def build_environment(site: Installation, settings: Settings) -> None:
    """Each part is installed again only if what it is made from has changed."""

    def packages() -> None:
        print(f"Installing into {site.env}. This takes a few minutes.", flush=True)
        if not site.python.exists() or not (site.env / "bin/pip").exists():
            run(sys.executable, "-m", "venv", site.env)
        pip_install(site.python, *needed)
        run(site.python, "-Im", "pip", "uninstall", "--yes", *UNWANTED)

    def course() -> None:
        pip_install(site.python, "--no-deps", "--force-reinstall", site.course)
        # Students cannot write bytecode here, and without it every kernel would compile its imports anew.
        # The exit status is ignored, since some packages ship files that are not meant to compile.
        subprocess.run([site.python, "-Im", "compileall", "-qqj0", "-x", "/tests/", site.env / "lib"])
        site.skeleton.mkdir(exist_ok=True)  # New homes get matplotlib's font cache from here.
        run(site.python, "-Ic", "import matplotlib.font_manager", env={"HOME": str(site.skeleton)})

    def proxy() -> None:
        run("npm", "install", "--global", "--ignore-scripts", "--prefix", site.proxy, PROXY)

    extras = ["hub", "homework"] if settings.homework else ["hub"]
    needed = requirements(site.course, *extras)
    sources = git_in_clone("ls-tree", "HEAD", "helpers", "notebooks", "pyproject.toml")
    # private/STEP.done holds a digest of what the step was last made from.
    for step, made_from in ((packages, needed), (course, [needed, sources]), (proxy, PROXY)):
        stamp = site.private / f"{step.__name__}.done"
        digest = hashlib.sha256(repr(made_from).encode()).digest()
        if not stamp.exists() or stamp.read_bytes() != digest:
            stamp.unlink(missing_ok=True)
            step()
            stamp.write_bytes(digest)
    node = site.proxy / "bin/node"  # The hub's PATH is fixed, and node may be installed anywhere.
    node.unlink(missing_ok=True)
    node.symlink_to(Path(shutil.which("node") or "").resolve())


def configure_servers(site: Installation) -> None:
    etc = site.env / "etc/jupyter"
    for name in ("jupyter_server_config.py", "nbgrader_config.py"):
        write(etc / name, (site.course / "hub" / name).read_text(encoding="utf-8"))
    write(site.launcher, (site.course / "hub/launcher.py").read_text(encoding="utf-8"))
    contents = site.course / "hub/lesson_contents.py"
    installed = next(site.env.glob("lib/python*/site-packages")) / contents.name
    if not installed.exists() or installed.read_bytes() != contents.read_bytes():
        write(installed, contents.read_text(encoding="utf-8"))  # Any change here restarts the preloaders.
    hidden = [f"@jupyter/nbgrader:{part}" for part in ("formgrader", "course-list", "create-assignment")]
    hidden += ["@jupyterlab/apputils-extension:announcements", "@jupyterlab/debugger-extension"]
    page = {"disabledExtensions": dict.fromkeys(hidden, True), "buildCheck": False}
    write(etc / "labconfig/page_config.json", json.dumps(page))
