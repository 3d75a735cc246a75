"""A small and a large Verilog design, against a Verilator testbench and against cocotb.

COCOTB names an environment for that: micromamba create -p DIR -c conda-forge cocotb verilator
"""

import itertools
import json
import os
import pathlib
import shutil

import harness
import mixer

TICKS = 1_000_000
COCOTB_TICKS = 20_000
LANES = 4_000
LARGE_TICKS = 100_000


def prepare(lanes: int, ticks: int) -> None:
    """The testbench gets the optimisation that retick uses, which is more than the default."""
    flags = ["--unroll-count", str(lanes + 64)]
    link = {"use": "verilog", "parameters": {"LANES": lanes}, "flags": flags}
    chain = [{"use": "replay"}, link, {"use": "validate"}]
    pathlib.Path("retick.json").write_text(json.dumps({"models": "mixer.v", "chain": chain}))
    mixer.write_traces("mixer.v", ticks)
    harness.run(["verilator", "--cc", "--exe", "--build", "-O3", "--x-assign", "0", "-Wno-fatal",
                 "-MAKEFLAGS", "OPT_FAST=-O2", f"-GLANES={lanes}", *flags, "mixer.v",
                 mixer.SOURCES / "testbench.cpp"])
    assert harness.run(["obj_dir/Vmixer", "vectors.txt"]).split()[0] == str(ticks)


def cocotb_seconds_per_tick(environment: pathlib.Path) -> float:
    os.mkdir("cocotb")
    with open("vectors.txt") as vectors, open("cocotb/vectors.txt", "w") as first:
        first.writelines(itertools.islice(vectors, COCOTB_TICKS))
    shutil.copy(mixer.SOURCES / "cocotb_replay.py", "cocotb")
    harness.run(["env", "-C", "cocotb", f"PATH={environment}/bin:{os.environ['PATH']}", "python",
                 "cocotb_replay.py", mixer.SOURCES / "mixer.v"])
    return float(pathlib.Path("cocotb/seconds.txt").read_text()) / COCOTB_TICKS


def small_design(cocotb: pathlib.Path | None) -> None:
    prepare(0, TICKS)
    by_hand, eso, csv = harness.side_by_side(
        ["obj_dir/Vmixer", "vectors.txt"], mixer.check("mixer.v", "trace.eso"),
        mixer.check("mixer.v", "trace.csv"), rounds=5)
    for name, timing in ("ESO", eso), ("CSV", csv):
        harness.ratio(f"Verilog: {name} against fscanf, wall clock", by_hand.wall, timing.wall, 3)
        harness.ratio(f"Verilog: {name} against fscanf, CPU time", by_hand.cpu, timing.cpu, 3)
    if cocotb is not None:
        harness.ratio("Verilog: CSV against cocotb's loop, CPU time of a tick",
                      cocotb_seconds_per_tick(cocotb), csv.cpu / TICKS, 100)


def large_design() -> None:
    prepare(LANES, LARGE_TICKS)
    alone: list[float] = []
    _, retick = harness.side_by_side(
        lambda: alone.append(float(harness.run(["obj_dir/Vmixer", "vectors.txt", "-"]).split()[1])),
        mixer.check("mixer.v", "trace.csv"), rounds=5)
    harness.at_most("Verilog: CPU time beyond that of a large design alone",
                    100 * (retick.cpu / min(alone) - 1), 5, "%",
                    f"{min(alone):.4g} s against {retick.cpu:.4g} s")


def main() -> None:
    if not harness.available("verilator"):
        return
    cocotb = harness.folder_from("COCOTB")
    with harness.scratch():
        shutil.copy(mixer.SOURCES / "mixer.v", ".")
        small_design(cocotb)
        large_design()


if __name__ == "__main__":
    main()
