"""Every page's Python runs, top to bottom, and its links lead somewhere."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.links import broken_links, rendered

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def python_of(page):
    blocks = rendered(page.read_text(encoding="utf-8")).select("code.language-python")
    return "\n".join(block.get_text() for block in blocks)


@pytest.mark.parametrize("page", [page for page in PAGES if python_of(page)], ids=lambda page: page.name)
def test_the_python_runs(page, tmp_path):
    # A file in a process of its own: exercises read their source, and no page can affect another.
    script = tmp_path / "page.py"
    script.write_text(python_of(page), encoding="utf-8")
    env = os.environ | {"MPLBACKEND": "agg", "PYTHONUTF8": "1"}
    run = subprocess.run(
        [sys.executable, script], cwd=tmp_path, env=env, capture_output=True, encoding="utf-8", timeout=300
    )
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    assert broken_links(page.read_text(encoding="utf-8"), page.parent) == []


def test_a_broken_link_is_found(tmp_path):
    (tmp_path / "a b.md").touch()
    page = (
        "[a](a%20b.md#top) [b](gone.md) ![c](gone.png) [d](https://example.org) [e](#top) `[f](x)` $[g](x)$"
    )
    assert broken_links(page, tmp_path) == ["gone.md", "gone.png"]
