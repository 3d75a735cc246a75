"""A step function in C, against a harness written by hand, and with and without the cache."""

import json
import os
import pathlib
import shutil

import harness
import mixer
from harness import RETICK

TICKS = 1_000_000
LINK = {"use": "c", "step": "step()", "inputs": "in", "outputs": "out"}


def record() -> None:
    pathlib.Path("again.csv").unlink(missing_ok=True)
    harness.run([RETICK, "record", "mixer.c", "--inputs", "inputs.csv", "--trace-file",
                 "again.csv"])


def long_trace() -> None:
    mixer.write_traces("mixer.c", TICKS)
    harness.run(["cc", "-O2", mixer.SOURCES / "c_harness.c", "-o", "harness"])
    assert int(harness.run(["./harness", "vectors.txt"])) == TICKS
    by_hand, eso, csv, recording_by_hand, recording = harness.side_by_side(
        ["./harness", "vectors.txt"], mixer.check("mixer.c", "trace.eso"),
        mixer.check("mixer.c", "trace.csv"), ["./harness", "inputs.txt", "again.txt"], record,
        rounds=5)
    for name, timing in ("ESO", eso), ("CSV", csv):
        harness.ratio(f"C: {name} against fscanf, wall clock", by_hand.wall, timing.wall, 4)
        harness.ratio(f"C: {name} against fscanf, CPU time", by_hand.cpu, timing.cpu, 4)
    harness.ratio("C: record against fprintf, CPU time", recording_by_hand.cpu, recording.cpu, 3)


def short_trace() -> None:
    mixer.write_traces("mixer.c", 100)
    check = mixer.check("mixer.c", "trace.eso")
    compiling, cached = harness.side_by_side(
        ["cc", "-O2", mixer.SOURCES / "c_harness.c", "-o", "harness"], check, rounds=20)
    harness.ratio("C: a cached short run against compiling", compiling.wall, cached.wall, 5)
    shutil.rmtree(os.environ["XDG_CACHE_HOME"])
    harness.figure("C: the same run with an empty cache", harness.timed(check).wall, "s")


def main() -> None:
    with harness.scratch():
        shutil.copy(mixer.SOURCES / "mixer.c", ".")
        chain = [{"use": "replay"}, LINK, {"use": "validate"}]
        pathlib.Path("retick.json").write_text(json.dumps({"models": "mixer.c", "chain": chain}))
        long_trace()
        short_trace()


if __name__ == "__main__":
    main()
