"""The built-in S, against a C harness that runs the same logic, and against starting gcc."""

import json
import pathlib
import shutil

import harness
import mixer
from bench_c import LINK
from harness import RETICK

TICKS = 1_000_000


def record() -> None:
    pathlib.Path("again.eso").unlink(missing_ok=True)
    harness.run([RETICK, "record", "mixer.s", "--inputs", "inputs.esi",
                 "--trace-file", "again.eso"])


def long_trace() -> None:
    """The expected outputs are those of the design in C."""
    for name in "mixer.c", "mixer.s":
        shutil.copy(mixer.SOURCES / name, ".")
    schedule = pathlib.Path("retick.json")
    chain = [{"use": "replay"}, LINK, {"use": "validate"}]
    schedule.write_text(json.dumps({"models": "mixer.c", "chain": chain}))
    mixer.write_traces("mixer.c", TICKS)
    schedule.unlink()
    harness.run([RETICK, "convert", "trace.eso", "inputs.esi"])
    harness.run(["cc", "-O2", mixer.SOURCES / "c_harness.c", "-o", "harness"])
    assert int(harness.run(["./harness", "vectors.txt"])) == TICKS
    by_hand, eso, csv, recording_by_hand, recording = harness.side_by_side(
        ["./harness", "vectors.txt"], mixer.check("mixer.s", "trace.eso"),
        mixer.check("mixer.s", "trace.csv"), ["./harness", "inputs.txt", "again.txt"], record,
        rounds=5)
    harness.ratio("S: ESO against fscanf, CPU time", by_hand.cpu, eso.cpu, 3)
    harness.ratio("S: CSV against fscanf, CPU time", by_hand.cpu, csv.cpu, 3)
    harness.ratio("S: record against fprintf, CPU time", recording_by_hand.cpu, recording.cpu, 3)
    harness.at_most(f"S: private memory for {TICKS:,} ticks",
                    harness.private_megabytes(mixer.check("mixer.s", "trace.eso")), 64, "MB")


def endless_variety() -> None:
    """Sixty threads that each follow an input never repeat a state, so the path cache fills."""
    threads = range(60)
    pathlib.Path("wide.s").write_text(
        "synchronous program Wide (1)\n"
        + "".join(f"input signal i{n}; output signal o{n};\n" for n in threads)
        + "state (top) {" + "".join(f" fork(off{n}, {n + 2});" for n in threads)
        + " fork(rest, 1); }\nstate (rest) { halt(); }\n"
        + "".join(f"state (off{n}) {{ await(i{n}); emit(o{n}); await(i{n}); trans(off{n}); }}\n"
                  for n in threads))
    harness.run([RETICK, "record", "wide.s", "--random", "300000", "--seed", "1"])
    harness.at_most("S: private memory where no state comes twice",
                    harness.private_megabytes([RETICK, "check", "wide.s"]), 64, "MB")
    harness.figure("S: a tick of those 60 threads, from the file to the verdict",
                   harness.timed([RETICK, "check", "wide.s"]).cpu / 0.3, "us")


def public_pairs() -> None:
    if (corpus := harness.folder_from("RETICK_CORPUS")) is None:
        return
    pairs = corpus / "s"
    pathlib.Path("empty.c").write_text("int main(void) { return 0; }\n")
    compiling, checking = harness.side_by_side(
        ["gcc", "empty.c", "-o", "empty"],
        lambda: harness.run([RETICK, "check", pairs], status=1), rounds=20)
    harness.ratio("S: the 35 public pairs against gcc on an empty program", compiling.wall,
                  checking.wall, 1)


if __name__ == "__main__":
    for part in (long_trace, endless_variety, public_pairs):
        with harness.scratch():
            part()
