"""One real hub for all the tests marked `hub`, with two students."""

import shutil

import pytest

from tests.browser.lab import CHROMIUM_FLAGS


@pytest.fixture(scope="session")
def hub():
    from tests.hub.throwaway import throwaway_hub

    with throwaway_hub() as hub:
        hub.ada, hub.bob = hub.name("ada"), hub.name("bob")
        hub.set_up([hub.ada, hub.bob], "--homework")
        # The only change to the shipped configuration: it lets the page driver reach JupyterLab.
        local = 'c.Spawner.args.append("--LabApp.expose_app_in_browser=True")'
        (hub.site.private / "local_config.py").write_text(local)
        hub.command("restart")
        yield hub


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        yield browser
        browser.close()
