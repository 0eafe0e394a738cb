"""Rules for the whole suite: which tests run, and that none is skipped unseen."""

import os
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Set before NumPy loads, and inherited by every kernel that a test starts.
for library in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ[library] = "1"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

REFERENCE = Path(__file__).resolve().parents[2] / "shared" / "reference"


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if a test is skipped (as with CI=true)")


def pytest_collection_modifyitems(config, items):
    unwanted = set() if REFERENCE.is_dir() else {"reference"}
    if not re.search(r"\bhub\b", config.option.markexpr):
        unwanted.add("hub")
    left_out = {item for item in items if any(mark.name in unwanted for mark in item.iter_markers())}
    config.hook.pytest_deselected(items=list(left_out))
    items[:] = [item for item in items if item not in left_out]


def pytest_sessionfinish(session):
    config = session.config
    if hasattr(config, "workerinput") or not (config.getoption("no_skips") or os.environ.get("CI") == "true"):
        return
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    for report in reporter.stats.get("skipped", []):
        reporter.write_line(f"\nNo test may be skipped in this run: {report.nodeid}: {report.longrepr[2]}")
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
