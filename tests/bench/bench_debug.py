"""Stepping back late in a long trace, and the HTML page of a large run."""

import pathlib
import shutil
import sys

import harness
from harness import RETICK

sys.path.insert(0, str(harness.ROOT / "tests" / "html"))
from browser import Browser  # noqa: E402

TICKS = 1_000_001
BACKS = 2000


def script(name: str, text: str) -> pathlib.Path:
    pathlib.Path(name).write_text(text)
    return pathlib.Path(name)


def add_lamp(name: str) -> None:
    shutil.copy(harness.ROOT / "examples" / "lamp" / "lamp.s", f"{name}.s")


def record_long_trace() -> None:
    add_lamp("long")
    harness.run([RETICK, "record", "long.s", "--random", str(TICKS), "--seed", "1"])


def stepping_back() -> None:
    """The baseline is `check`, the quickest way there. The steps back cross several snapshots."""
    debug: harness.Command = [RETICK, "debug", "long.s", "--trace", "0"]
    there = script("there", f"goto {TICKS - 1}\n")
    back = script("back", f"goto {TICKS - 1}\n" + "back\n" * BACKS)
    assert f"tick {TICKS - 1 - BACKS}:" in harness.run(debug, stdin=back)
    check, opened, stepped = harness.side_by_side(
        [RETICK, "check", "long.s"], lambda: harness.run(debug, stdin=there),
        lambda: harness.run(debug, stdin=back), rounds=5)
    harness.ratio("one step back at tick 1,000,000, against running there", check.cpu,
                  (stepped.cpu - opened.cpu) / BACKS, 100)
    harness.figure("opening the debugger on 1,000,000 ticks", opened.cpu, "s",
                   f"check takes {check.cpu:.3g} s")
    harness.at_most("memory of the debugger on 1,000,000 ticks",
                    harness.private_megabytes(["sh", "-c", 'exec "$@" <back', "sh", *debug]),
                    100, "MB")


def spoil_last_value(file: pathlib.Path) -> None:
    before, _, after = file.read_text().rpartition("GLOW(")
    file.write_text(f"{before}GLOW(9{after}")


def busy_milliseconds(browser: Browser) -> float:
    """Processor time, which tells a slow page from a busy machine."""
    metrics = browser.call("Performance.getMetrics")["metrics"]
    return float(next(one["value"] for one in metrics if one["name"] == "TaskDuration")) * 1000


def large_page() -> None:
    """99 models of 101 traces, each with one that fails, and the long trace that fails late."""
    spoil_last_value(pathlib.Path("long.eso"))
    add_lamp("one")
    harness.run([RETICK, "record", "one.s", "--random", "200", "--seed", "2"])
    pathlib.Path("one.s").unlink()
    trace = pathlib.Path("one.eso").read_text()
    pathlib.Path("one.eso").unlink()
    for number in range(99):
        add_lamp(f"lamp{number}")
        pathlib.Path(f"lamp{number}.eso").write_text(trace * 101)
        spoil_last_value(pathlib.Path(f"lamp{number}.eso"))
    assert "100 failed, 9,900 passed" in harness.run([RETICK, "check", "--html", "page.html"], 1)
    page = pathlib.Path("page.html")
    harness.at_most("the page for 10,000 cases with 100 failures", page.stat().st_size / 1e6, 5,
                    "MB")
    if not harness.available("chromium"):
        return
    browser = Browser()
    try:
        browser.call("Performance.enable", timeDomain="threadTicks")
        browser.open(page)
        loaded = browser.value("performance.getEntriesByType('navigation')[0].domComplete")
        harness.at_most("loading that page", loaded, 1000, "ms",
                        f"{busy_milliseconds(browser):.0f} ms of it on the page's thread")
        for name, action in (
            ("searching it", "search.value = 'long'; search.dispatchEvent(new Event('input'))"),
            ("opening the late failure", "document.querySelector('summary').click()"),
            ("zooming", "document.querySelector('[aria-label=\"Zoom in\"]').click()"),
        ):
            before = busy_milliseconds(browser)
            waited = browser.value(f"""
                new Promise(done => {{
                    const start = performance.now();
                    {action};
                    const end = () => done(performance.now() - start);
                    setTimeout(() => requestAnimationFrame(() => setTimeout(end)));
                }})""")
            busy = busy_milliseconds(browser) - before
            harness.at_most(f"{name}, until the next frame is drawn", waited, 100, "ms",
                            f"{busy:.0f} ms of it on the page's thread")
        assert int(browser.of(".plot", "ariaValueNow")) > 999_000
    finally:
        browser.close()


if __name__ == "__main__":
    with harness.scratch():
        record_long_trace()
        stepping_back()
        large_page()
