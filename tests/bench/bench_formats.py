"""Each trace reader and writer against ESO's, VCD against GTKWave, and record against fprintf."""

import json
import pathlib
import shutil

import harness
import mixer
from harness import HERE, RETICK

TICKS = 1_000_000
FILES = [f"t.{extension}" for extension in ("eso", "jsonl", "csv", "ktrace", "rif", "vcd")]
TOOL = RETICK.parent / "tests" / "retick_format_speed"


def readers_and_writers() -> None:
    for verb in "write", "read":
        arguments = [str(TICKS)] if verb == "write" else []
        commands: list[harness.Command] = [[TOOL, verb, file, *arguments] for file in FILES]
        timings = harness.side_by_side(*commands, rounds=5)
        megabytes = [pathlib.Path(file).stat().st_size / 1e6 for file in FILES]
        each = [timing.cpu / size for timing, size in zip(timings, megabytes)]
        harness.figure(f"Formats: {verb} {FILES[0]}", 1 / each[0], "MB/s")
        for file, seconds in zip(FILES[1:], each[1:]):
            harness.ratio(f"Formats: {verb} {file}, bytes per second against ESO", each[0], seconds,
                          0.5)
        most = max(harness.private_megabytes(command) for command in commands)
        harness.at_most(f"Formats: the most memory to {verb} one", most, 64, "MB")
    assert all(int(harness.run([TOOL, "read", file])) == TICKS for file in FILES)


def against_gtkwave() -> None:
    if not harness.available("vcd2fst") or not harness.available("iverilog"):
        return
    harness.run(["iverilog", "-g2012", f"-DTICKS={TICKS // 4}", "-o", "bench",
                 HERE / "formats" / "dump.v", mixer.SOURCES / "mixer.v"])
    harness.run(["vvp", "bench"])
    assert int(harness.run([TOOL, "read", "icarus.vcd", "clk"])) == TICKS // 4
    for name, file, *clock in ("Icarus's", "icarus.vcd", "clk"), ("retick's", "t.vcd"):
        gtkwave, own = harness.side_by_side(["vcd2fst", file, "t.fst"],
                                            [TOOL, "read", file, *clock])
        harness.ratio(f"Formats: read {name} VCD against vcd2fst", gtkwave.cpu, own.cpu, 2)


def record() -> None:
    pathlib.Path("again.eso").unlink(missing_ok=True)
    harness.run([RETICK, "record", "mixer.c", "--inputs", "inputs.esi", "--trace-file",
                 "again.eso"])


def against_fprintf() -> None:
    shutil.copy(mixer.SOURCES / "mixer.c", ".")
    link = {"use": "c", "step": "step()", "inputs": "in", "outputs": "out"}
    pathlib.Path("retick.json").write_text(
        json.dumps({"models": "mixer.c", "chain": [{"use": "replay"}, link, {"use": "validate"}]}))
    mixer.write_traces("mixer.c", TICKS)
    harness.run([RETICK, "convert", "trace.eso", "inputs.esi"])
    harness.run(["cc", "-O2", mixer.SOURCES / "c_harness.c", "-o", "harness"])
    by_hand, own = harness.side_by_side(["./harness", "inputs.txt", "again.txt"], record, rounds=5)
    harness.run([RETICK, "check", "mixer.c", "--trace-file", "again.eso"])
    harness.ratio("Formats: record ESO against fprintf, CPU time", by_hand.cpu, own.cpu, 3)


def main() -> None:
    harness.run(["cmake", "--build", RETICK.parent, "--target", TOOL.name])
    with harness.scratch():
        readers_and_writers()
        against_gtkwave()
        against_fprintf()


if __name__ == "__main__":
    main()
