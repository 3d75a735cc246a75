"""The bare tick of the built-in Esterel beside that of Esterel v5's C at -O2, on random inputs.

Needs ESTEREL and RETICK_CORPUS. Neither side reads or compares a trace in the time that counts.
retick's time includes moving signals in and out of the frame, and filling its path cache.
Arguments pick programs.
"""

import array
import json
import pathlib
import re
import shutil
import sys

import harness
from bench_esterel import PROGRAMS, SCHEDULE, UNSETTLED
from harness import RETICK, run

TICKS = 300_000
TIMER = RETICK.parent / "tests" / "tick_timer"
# How many times as fast as v5's C the best known back end is: CEC, or v5's automaton.
BEST_LEAD = {"abro": 7.7 / 6.3, "ww": 105 / 72, "tcint": 92 / 49, "atds": 295 / 29,
             "chorus": 1538 / 132}


def write_ports(code: str) -> list[str]:
    """Writes the part of the harness that depends on the interface, and names the inputs."""
    inputs = re.findall(r"^void \w+?_I_(\w+) \(.*\n(?:(\w+) = __V;\n)?(\w+) = _true;", code, re.M)
    outputs = re.findall(r"^extern void (\w+?)_O_(\w+)\((\w*)\)", code, re.M)
    module = outputs[0][0]
    lines = ['#include "m.c"', f"#define INPUTS {len(inputs)}", f"#define REACT {module}",
             f"#define RESET {module}_reset", "static void give(const short* cells) {"]
    for number, (_, value, presence) in enumerate(inputs):
        lines.append(f"{presence} = cells[{number}] & 1;")
        if value:
            lines.append(f"{value} ^= ({value} ^ cells[{number}] >> 1) & -{presence};")
    lines.append("}")
    for _, name, kind in outputs:
        # A trace holds a value of a host type as text, so both sides must make that.
        text = "" if kind in ("", "integer", "boolean") else f"_{kind}_to_text(value);"
        lines.append(f"void {module}_O_{name}({kind and kind + ' value'}) {{{text} ++emissions;}}")
    pathlib.Path("ports.h").write_text("\n".join(lines) + "\n")
    return [name for name, _, _ in inputs]


def write_inputs(names: list[str]) -> int:
    """Writes the trace's inputs as the harness wants them, and counts its outputs."""
    numbers = {name: number for number, name in enumerate(names)}
    cells = array.array("h", bytes(2 * TICKS * len(names)))
    first = outputs = 0
    with open("m.eso") as trace:
        for line in trace:
            if line.startswith("% Output:"):
                outputs += len(re.sub(r'"[^"]*"', "", line).split()) - 2
            elif line.startswith(";"):
                first += len(names)
            elif not line.startswith(("!", "%")):
                for word in line.split():
                    name, _, value = word.rstrip(")").partition("(")
                    number = int({"": "0", "false": "0", "true": "1"}.get(value, value))
                    cells[first + numbers[name]] = 1 + 2 * number
    pathlib.Path("inputs").write_bytes(cells)
    return outputs


def measure(v5: pathlib.Path, name: str, source: pathlib.Path) -> None:
    for suffix in (".strl", ".h"):
        if source.with_suffix(suffix).exists():
            shutil.copy(source.with_suffix(suffix), "m" + suffix)
    pathlib.Path("retick.json").write_text(json.dumps(SCHEDULE))
    run([RETICK, "record", "m.strl", "--random", str(TICKS), "--seed", "1"])
    run([v5 / "bin/esterel.exe", "m.strl"])
    outputs = write_inputs(write_ports(pathlib.Path("m.c").read_text()))
    run(["gcc", "-w", "-O2", "-I.", harness.HERE / "esterel_tick.c", "-o", "harness"])
    theirs, ours = [], []
    for _ in range(3):
        ticks, seconds, emissions = run(["./harness", str(TICKS)],
                                        stdin=pathlib.Path("inputs")).split()
        if int(ticks) != TICKS or (int(emissions) != outputs and name not in UNSETTLED):
            sys.exit(f"v5's code of {name} gave {emissions} outputs, not {outputs}")
        theirs.append(float(seconds))
        ours.append(float(run([TIMER, "m.strl", "m.eso", '{"unwritten": "zero"}']).split()[1]))
    harness.ratio(f"{name}: bare tick, v5's C at -O2", min(theirs), min(ours), 1)
    harness.ratio(f"{name}: bare tick, the best back end by its known lead",
                  min(theirs) / BEST_LEAD[name], min(ours), 2)


def main() -> None:
    v5, corpus = harness.folder_from("ESTEREL"), harness.folder_from("RETICK_CORPUS")
    if v5 is None or corpus is None:
        return
    for name in sys.argv[1:] or PROGRAMS:
        with harness.scratch():
            measure(v5, name, corpus / "esterel" / PROGRAMS[name])


if __name__ == "__main__":
    main()
