"""Drives the page of --html with a mouse and a keyboard: report_test.py RETICK."""

import json
import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
import unittest

from browser import Browser

EXAMPLES = pathlib.Path(__file__).resolve().parents[2] / "examples"
MARKUP = "</script><img src=x onerror=document.title='taken'><!--"
ECHO = "retick check --ext .txt --exec cat"


class ReportTest(unittest.TestCase):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.folder / "report.html"
        self.browser.problems.clear()

    def tearDown(self) -> None:
        self.assertEqual(self.browser.problems, [])

    def report(self, command: str, status: int = 1) -> None:
        done = subprocess.run(f"{command} --html report.html", shell=True, cwd=self.folder,
                              capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.browser.open(self.page)

    def add_wrong_lamp(self) -> None:
        for name in ("lamp.s", "lamp.eso"):
            shutil.copy(EXAMPLES / "wrong" / name, self.folder)

    def add_echo(self, model: str, ticks: list[tuple[object, object]], name: str = "X") -> None:
        """A model for `cat`, which observes the first of each pair where the second is expected."""
        (self.folder / f"{model}.txt").write_text(MARKUP)
        (self.folder / f"{model}.jsonl").write_text("".join(
            json.dumps({"in": {name: given}, "out": {name: wanted}}) + "\n"
            for given, wanted in ticks))

    def tick(self) -> int:
        return int(self.browser.of(".plot", "ariaValueNow"))

    def tick_width(self) -> float:
        return float(self.browser.of(".cursor", "getBoundingClientRect().width"))

    def test_a_failure_shows_values_source_and_command(self) -> None:
        self.add_wrong_lamp()
        self.report("retick check")
        self.assertIn("1 failed, 1 passed", self.browser.texts("#summary")[0])
        self.assertIn("expected GLOW(3), observed GLOW(2)", self.browser.texts(".message")[0])
        self.assertEqual(self.browser.texts(".reading.bad span"), ["✕ 2,", "expected 3"])
        self.assertEqual(self.browser.texts(".source li"),
                         (self.folder / "lamp.s").read_text().splitlines())
        self.browser.click(".command button")
        self.assertEqual(self.browser.texts(".command button"), ["Copied"])
        self.browser.click("#search")
        self.browser.call("Input.dispatchKeyEvent", type="keyDown", commands=["paste"])
        self.assertEqual(self.browser.of("#search", "value"), "retick debug lamp.s --trace 1")

    def test_the_cursor_follows_keys_and_mouse_at_any_zoom(self) -> None:
        self.add_echo("m", [(n + 0.5, n + (0.75 if n in (200, 210) else 0.5)) for n in range(300)])
        self.report(ECHO)
        self.assertEqual(self.tick(), 200)
        self.browser.click(".cursor", right_by=-3 * self.tick_width())
        self.assertEqual(self.browser.texts(".reading span"), ["197.5", "197.5"])
        for key, tick in (("ArrowLeft", 196), ("n", 200), ("n", 210), ("ArrowRight", 211)):
            self.browser.press(key)
            self.assertEqual(self.tick(), tick)
        width = self.tick_width()
        self.browser.press("+")
        self.assertGreater(self.tick_width(), width)
        self.browser.click(".cursor", right_by=2 * self.tick_width())
        self.assertEqual(self.tick(), 213)
        self.browser.press("0")
        self.assertEqual(self.browser.of(".plot", "scrollWidth"),
                         self.browser.of(".plot", "clientWidth"))

    def test_numbers_are_curves_that_need_no_colour(self) -> None:
        self.add_echo("m", [(0.0, 0.0), (1.0, 1.0), (2.0, 4.0), (3.0, 3.0)])
        self.report(ECHO)
        observed, expected = (self.browser.of(f".curve .{side}", "getBoundingClientRect().height")
                              for side in ("observed", "expected"))
        self.assertAlmostEqual(observed / expected, 3 / 4, places=2)
        dashes = "computedStyleMap().get('stroke-dasharray').toString()"
        self.assertNotEqual(self.browser.of(".curve .expected", dashes),
                            self.browser.of(".curve .observed", dashes))

    def test_search_and_filter_reach_every_case(self) -> None:
        self.add_wrong_lamp()
        shutil.copy(EXAMPLES / "lamp" / "lamp.s", self.folder / "many.s")
        (self.folder / "many.eso").write_text("! reset;\nON\n% Output: GLOW(1)\n;\n" * 150)
        (self.folder / "broken.s").write_text("synchronous program")
        (self.folder / "broken.eso").write_text("% Output:\n;\n")
        self.report("retick check", status=2)
        self.assertEqual(self.browser.texts(".verdict")[:3], ["✕ fail", "! error", "✓ pass"])
        self.browser.click("#more")
        self.assertEqual(len(self.browser.texts(".case")), 153)
        self.browser.click("button[value=error]")
        self.assertEqual(self.browser.texts(".title b"), ["broken.s"])
        self.browser.click("summary")
        self.assertIn("broken.s:1:", self.browser.texts("pre")[0])
        self.browser.click("button[value=pass]")
        self.browser.click("#search")
        self.browser.press(*"MANY 149")
        self.assertEqual(self.browser.texts(".title"), ["many.s many.eso, trace 149"])

    def test_markup_stays_text(self) -> None:
        self.add_echo("<b>&amp;{0}", [(MARKUP, "\x1b[2J")], name="<i>")
        self.report(ECHO)
        self.assertEqual(self.browser.value("document.title"), "retick: the run failed")
        self.assertEqual(self.browser.texts("img, i"), [])
        self.assertEqual(self.browser.texts(".title b"), ["<b>&amp;{0}.txt"])
        self.assertEqual(self.browser.texts(".source li"), [MARKUP])
        self.assertIn(MARKUP, self.browser.texts(".reading.bad")[0])

    def test_it_fits_a_phone_and_follows_the_colour_scheme(self) -> None:
        self.add_echo("long_name_" * 12, [("a" * 500, "b" * 500)], name="N" * 100)
        self.report(ECHO)
        colour = "getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"
        self.assertGreater(int(self.browser.value(colour)), 200)
        self.browser.open(self.page, width=360, scheme="dark")
        self.assertLess(int(self.browser.value(colour)), 50)
        self.assertLessEqual(self.browser.of("html", "scrollWidth"), 360)
        self.assertGreater(self.browser.of(".plot", "clientWidth"), 150)

    def test_merged_shards_give_the_page_too(self) -> None:
        self.add_wrong_lamp()
        self.report("for i in 0 1; do retick check --shard $i/2 --json $i.json; done;"
                    "retick merge 0.json 1.json")
        self.assertEqual(self.browser.texts(".reading.bad span"), ["✕ 2,", "expected 3"])

    def test_survivors_stand_under_their_lines(self) -> None:
        shutil.copytree(EXAMPLES / "vending", self.folder, dirs_exist_ok=True)
        self.report("retick mutate", status=0)
        self.assertIn("if (CANCEL) { emit(CHANGE(?CREDIT)); };",
                      self.browser.texts(".missed .note code"))

    def test_a_run_that_checked_nothing_is_not_green(self) -> None:
        self.report("retick check", status=2)
        self.assertEqual(self.browser.texts("h1.bad"), ["✕ The run ended in an error"])
        self.assertIn("nothing was checked", self.browser.texts("#summary")[0])


if __name__ == "__main__":
    if shutil.which("chromium") is None:
        if "CI" in os.environ:
            sys.exit("chromium is not installed, and CI allows no skip")
        print("SKIPPED: chromium is not installed")
        sys.exit()
    os.environ["PATH"] = f"{pathlib.Path(sys.argv.pop(1)).resolve().parent}:{os.environ['PATH']}"
    unittest.main()
