"""Runs random programs on Esterel v5's interpreter and on retick, and reports where they differ.

    ESTEREL=DIR tests/differential/esterel_v5.py --programs 2000

They must refuse the same programs, give the same outputs in every tick, and stop with an error at
the same tick. The programs stay in the `--work` folder with v5's traces, so that `retick debug` can
open one on which they differ, and so that a second run needs v5 only for new programs.
"""

import argparse
import collections
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from esterel_programs import Generator

TRACES = 3
BATCH = 100
# Each kind of fault, with words from v5's message and from retick's.
FAULTS = {
    "instantaneous loop": ("instantaneous loop", "instantaneous loop"),
    "not constructive": ("Causality error", "causality"),
    "emitted twice": ("emitted twice", "twice"),
    "unwritten": ("before being written", "before"),
}


@dataclass
class Ending:
    """How a trace ended: after so many good ticks, and with which fault, if any."""

    ticks: int
    fault: str | None = None


def classify(message: str, side: int) -> str:
    return next((kind for kind, words in FAULTS.items() if words[side] in message), message)


def run(command: list[str | Path], folder: Path, text: str = "") -> tuple[int, str]:
    done = subprocess.run(
        command,
        cwd=folder,
        input=text,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    return done.returncode, done.stdout


def simulate(simulator: Path, inputs: list[str]) -> tuple[str, Ending]:
    """Gives the trace in ESO. A tick that ends in a fault is its last, and expects nothing."""
    _, printed = run([simulator], simulator.parent, "".join(f"{tick};\n" for tick in inputs))
    good, _, fault = printed.partition("*** Error")
    outputs = [reply.split("\n")[0] for reply in good.split("--- Output:")[1:]]
    ending = Ending(len(outputs))
    if len(outputs) < len(inputs):
        ending.fault = classify(fault.split("\n")[0] or "v5 crashed", 0)
        outputs.append("")
    ticks = (f"{given}\n% Output:{got}\n;\n" for given, got in zip(inputs, outputs))
    return "! reset;\n" + "".join(ticks), ending


def record(generator: Generator, model: Path, options: argparse.Namespace) -> list[Ending]:
    """Writes the traces that v5 gives beside the model. Gives nothing if v5 breaks down."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        shutil.copy(model, work / "m.strl")
        status, printed = run(
            [options.esterel / "bin/esterel.exe", "-I", "-simul", "m.strl"], work
        )
        if "Internal error" in printed:
            model.with_suffix(".eso").unlink(missing_ok=True)
            return []
        if status != 0:
            model.with_suffix(".eso").write_text("! reset;\n% Output:\n;\n")
            return [Ending(0, classify(printed, 0))]
        library = options.esterel / "lib/libcoresim.a"
        build: list[str | Path] = [*options.cc.split(), "-w", "m.c", library, "-o", "m"]
        subprocess.run(build, cwd=work, check=True)
        runs = [simulate(work / "m", generator.inputs(options.ticks)) for _ in range(TRACES)]
    model.with_suffix(".eso").write_text("".join(trace for trace, _ in runs))
    return [ending for _, ending in runs]


def reference(seed: int, model: Path, options: argparse.Namespace) -> list[Ending]:
    """Writes the program of this seed, and tells how its traces end under v5."""
    generator = Generator(seed)
    program = generator.program()
    notes = model.with_suffix(".endings")
    if not notes.exists() or model.read_text() != program:
        notes.unlink(missing_ok=True)
        model.write_text(program)
        endings = record(generator, model, options)
        notes.write_text(json.dumps([asdict(ending) for ending in endings]))
    return [Ending(**fields) for fields in json.loads(notes.read_text())]


def ending_of(case: dict[str, Any]) -> Ending:
    if case["verdict"] == "pass":
        return Ending(case["ticks"])
    return Ending(case["ticks"], classify(case["message"], 1))


def check(retick: Path, folder: Path) -> dict[str, list[Ending]]:
    done = subprocess.run(
        [retick, "check", "-j", "1", "--json", "-"], cwd=folder, capture_output=True, check=False
    )
    endings = collections.defaultdict(list)
    for case in json.loads(done.stdout)["cases"]:
        endings[case["model"]].append(ending_of(case))
    return endings


def agree(theirs: Ending, ours: Ending) -> bool:
    """A tick may hold several faults, of which each tool names the one that it meets first."""
    at_run_time = {"not constructive", "emitted twice", "unwritten"}
    return theirs.ticks == ours.ticks and (
        theirs.fault == ours.fault or {theirs.fault, ours.fault} <= at_run_time
    )


def compare(seeds: range, options: argparse.Namespace, tally: collections.Counter[str]) -> None:
    folder = options.work / f"{options.ticks}-ticks" / str(seeds.start)
    folder.mkdir(parents=True, exist_ok=True)
    models = [folder / f"p{seed}.strl" for seed in seeds]
    expected = [reference(seed, model, options) for seed, model in zip(seeds, models)]
    observed = check(options.retick.resolve(), folder)
    for model, theirs in zip(models, expected):
        if not theirs:
            tally["left out for an internal error of v5"] += 1
            continue
        ours = observed[model.name]
        tally["programs"] += 1
        tally["ticks"] += sum(ending.ticks for ending in theirs)
        tally.update({ending.fault for ending in theirs if ending.fault} or {"no fault"})
        if len(theirs) != len(ours) or not all(map(agree, theirs, ours)):
            tally["DISAGREE"] += 1
            print(f"{model}\n  v5:     {theirs}\n  retick: {ours}", flush=True)
        elif theirs != ours:
            tally["another fault of the same tick"] += 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="that of the first program")
    parser.add_argument("--ticks", type=int, default=16, help="of each trace")
    parser.add_argument("--retick", type=Path, default=Path("build/retick"))
    parser.add_argument("--work", type=Path, default=Path("build/differential"))
    parser.add_argument("--cc", default="cc -no-pie", help="compiles v5's C; tcc is quicker")
    options = parser.parse_args()
    if "ESTEREL" not in os.environ:
        parser.error("set ESTEREL to the folder of an Esterel v5 installation")
    options.esterel = Path(os.environ["ESTEREL"])
    tally: collections.Counter[str] = collections.Counter()
    end = options.seed + options.programs
    for first in range(options.seed, end, BATCH):
        compare(range(first, min(first + BATCH, end)), options, tally)
    print(", ".join(f"{kind}: {count}" for kind, count in tally.most_common()))
    return 1 if tally["DISAGREE"] else 0


if __name__ == "__main__":
    sys.exit(main())
