"""The built website, as a reader meets it: python -m benchmarks.website [DIR] [sliders] [pages]

DIR is site/ by default. If it holds no site, the course is built there first.
`sliders` times the first slider of each page from pointer to pixel, and needs Xvfb.
`pages` works every control on every page, counts what is loaded, and runs axe.
"""

import os
import shutil
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import numpy as np
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from benchmarks.figures.screen import HEIGHT, WIDTH, box_of, virtual_screen
from helpers.course.website import build
from tests.browser.lab import CHROMIUM_FLAGS

REACH_SECONDS = 0.3  # From the pointer reaching a slider to the first move of a drag.
LOOKS = {
    "desktop": {"viewport": {"width": 1400, "height": 900}},
    "dark phone": {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"},
}
# Takes each input to another setting, and counts those that fail or that never bring a frame.
WORK_THE_CONTROLS = """async figure => {
    const frame = () => new Promise(requestAnimationFrame);
    let faults = 0;
    for (const input of figure.querySelectorAll('.mols-control :is(input, select), .mols-button button')) {
        if (input.type === 'range') input.value = input.value === '0' ? input.max : 0;
        else if (input.options) input.selectedIndex = (input.selectedIndex + 1) % input.length;
        else input.click();
        for (const type of ['input', 'change']) input.dispatchEvent(new Event(type));
        for (let i = 0; i < 600 && figure.dataset.state === 'waiting'; i++) await frame();
        faults += figure.dataset.state !== 'current';
    }
    return faults;
}"""
# The drawn letters of a formula are hidden from screen readers, and would take most of axe's time.
EMPTY_THE_FORMULAS = """() => {
    const formulas = [...document.querySelectorAll('mjx-math')].map(math => [math, math.offsetWidth]);
    for (const [math, width] of formulas) {
        math.replaceChildren();
        math.style.width = `${width}px`;
    }
}"""


def opened(page: Any, path: Path) -> Any:
    page.set_default_timeout(120_000)
    page.goto(path.as_uri())
    page.wait_for_selector("body[data-typeset]")
    return page


def brought_to_life(output: Any) -> Any:
    output.evaluate("output => output.scrollIntoView({block: 'center', behavior: 'instant'})")
    output.locator("canvas[width]").first.wait_for()
    return output.locator(".mols-figure")


def sliders(chromium: Any, paths: list[Path]) -> None:
    print("| Page | Pointer to pixel, median | Slowest of 12 | Frames/s |\n|---|--:|--:|--:|")
    medians = []
    with tempfile.TemporaryDirectory() as folder, virtual_screen(Path(folder)) as screen:
        flags = [*CHROMIUM_FLAGS, "--window-position=0,0", f"--window-size={WIDTH},{HEIGHT}"]
        environment = os.environ | {"DISPLAY": screen.name}
        browser = chromium(headless=False, args=flags, env=environment)
        page = browser.new_context(no_viewport=True).new_page()
        for path in paths:
            outputs = opened(page, path).locator(".output:has([data-frames])").all()
            figure = next((f for f in map(brought_to_life, outputs) if f.get_by_role("slider").count()), None)
            if figure is None:
                continue
            time.sleep(1)
            picture, track = box_of(figure.locator(".mols-panels")), figure.get_by_role("slider").first
            left, top, width, height = box_of(track)
            way = [(left + share * width, top + height / 2) for share in np.linspace(0.05, 0.95, 240)]
            screen.move(way[120])
            time.sleep(REACH_SECONDS)
            with screen.pressed():
                time.sleep(0.2)
                # From side to side, so that every move reaches another stop, and a new one.
                times = [screen.latency(picture, way[at]) for i in range(0, 72, 12) for at in (i, 239 - i)]
                rate = screen.frame_rate(picture, way[::2] + way[::-2])
            medians.append(np.median(times))
            print(f"| {path.stem} | {medians[-1]:.1f} ms | {max(times):.1f} ms | {rate:.0f} |", flush=True)
        browser.close()
    print(f"\nThe median page takes {np.median(medians):.1f} ms, and the slowest {max(medians):.1f} ms.\n")


def pages(chromium: Any, paths: list[Path]) -> None:
    print("| Page | Loaded when its first figure has moved | Figures | Faults |\n|---|--:|--:|---|")
    browser = chromium(args=CHROMIUM_FLAGS)
    for path in paths:
        size, figures, faults = inspect(browser.new_page(offline=True, **LOOKS["desktop"]), path)
        faults += inspect(browser.new_page(offline=True, **LOOKS["dark phone"]), path)[2]
        print(
            f"| {path.stem} | {size / 1e6:.2f} MB | {figures} | {', '.join(faults) or 'none'} |", flush=True
        )


def inspect(page: Any, path: Path) -> tuple[int, int, list[str]]:
    """The bytes loaded for a first move, the number of live figures, and whatever is wrong."""
    loaded, faults, size = set(), [], 0
    page.on("request", lambda request: loaded.add(Path(url2pathname(urlsplit(request.url).path))))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    outputs = opened(page, path).locator(".output:has([data-frames])").all()
    for number, output in enumerate(outputs, 1):
        if brought_to_life(output).evaluate(WORK_THE_CONTROLS):
            faults.append(f"figure {number}")
        size = size or sum(file.stat().st_size for file in loaded if file.is_file())
    page.evaluate("for (const folded of document.querySelectorAll('details')) folded.open = true")
    faults += ["bad formula"] * page.locator("mjx-merror, mjx-mtext[style*=red]").count()
    page.evaluate(EMPTY_THE_FORMULAS)
    faults += [rule["id"] for rule in Axe().run(page, options={"preload": False}).response["violations"]]
    faults += ["too wide"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")
    page.close()
    return size, len(outputs), faults


def main() -> None:
    parts = {part.__name__: part for part in (sliders, pages)}
    site = Path(next((word for word in sys.argv[1:] if word not in parts), "site")).resolve()
    if not (site / "searchindex.js").exists():
        build(site, [])
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    print(f"The site takes {size / 1e6:.0f} MB.\n")
    paths = sorted(path for path in site.glob("*.html") if path.stem != "search")
    with sync_playwright() as playwright:
        chromium = partial(playwright.chromium.launch, executable_path=shutil.which("chromium"))
        for name in [word for word in sys.argv[1:] if word in parts] or parts:
            parts[name](chromium, paths)


if __name__ == "__main__":
    main()
