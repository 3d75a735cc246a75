"""Every command and format, and the library, on traces of very different shapes.

It prints megabytes of trace for each CPU second, to show where speed is uneven. The model copies
inputs to outputs, so the figures are mostly those of retick's own work. Arguments pick shapes by a
part of their name.
"""

import dataclasses
import itertools
import json
import pathlib
import random
import sys
from collections.abc import Callable

import harness
from harness import RETICK

FORMATS = ["eso", "csv", "jsonl", "ktrace", "rif", "vcd", "eso.zst"]
JOBS = ["record", "convert", "diff", "cover", "library"]
LIBRARY = RETICK.parent / "tests" / "library_timer"
SIZE = 20 * 2**20
RANDOM = random.Random(1)


@dataclasses.dataclass(frozen=True)
class Shape:
    name: str
    signals: int
    present: int
    type: str = "integer"
    value: Callable[[], object] = lambda: RANDOM.randrange(1000)
    prefix: str = ""
    tolerance: dict[str, float] | None = None
    # Whether the model has a state for each signal, and there tests only the inputs that come.
    has_states: bool = False
    # If set, the model is in Verilog, with ports of this width.
    bits: int = 0

    @property
    def is_sparse(self) -> bool:
        return self.present * 10 < self.signals

    @property
    def model(self) -> str:
        return "m.v" if self.bits else "m.strl"


SHAPES = [
    Shape("1 signal", 1, 1),
    Shape("16 dense", 16, 16),
    Shape("16 pure", 16, 8, ""),
    Shape("1,000 dense", 1000, 1000),
    Shape("10,000 dense", 10_000, 10_000),
    Shape("3 of 100", 100, 3, has_states=True),
    Shape("3 of 1,000", 1000, 3, has_states=True),
    Shape("3 of 10,000", 10_000, 3, has_states=True),
    Shape("3 of 1,000, all tested", 1000, 3),
    Shape("long names", 16, 8, prefix="plant_left_engine_controller_channel_" * 3),
    Shape("reals", 16, 16, "double", RANDOM.random),
    Shape("reals, tolerance", 16, 16, "double", RANDOM.random, tolerance={"rel": 1e-6}),
    Shape("lead and lag", 16, 16, tolerance={"lead": 2, "lag": 2}),
    Shape("strings", 16, 16, "string", lambda: f'"text {RANDOM.randrange(10**9)}"'),
    Shape("256 bits", 16, 16, value=lambda: RANDOM.getrandbits(256), bits=256),
]


def write_model(shape: Shape, names: list[str], states: list[list[str]]) -> None:
    if shape.bits:
        ports = ", ".join(f"input [{shape.bits - 1}:0] I{name}, output [{shape.bits - 1}:0] O{name}"
                          for name in names)
        wires = "".join(f"assign O{name} = I{name};\n" for name in names)
        pathlib.Path("m.v").write_text(f"module m(input clk, {ports});\n{wires}endmodule\n")
        return
    kind = f" : {shape.type}" if shape.type else ""
    ports = "".join(f"input I{name}{kind};\noutput O{name}{kind};\n" for name in names)
    body = "pause;\n".join(
        "".join(f"present I{name} then emit O{name}{f'(?I{name})' if kind else ''} end;\n"
                for name in tested) for tested in states)
    pathlib.Path("m.strl").write_text(f"module M:\n{ports}loop\n{body}pause\nend\nend module\n")


def write_pair(shape: Shape, size: int) -> None:
    names = [f"{shape.prefix}{number}" for number in range(shape.signals)]

    def draw() -> list[str]:
        return [names[at] for at in sorted(RANDOM.sample(range(shape.signals), shape.present))]

    states = [draw() for _ in names] if shape.has_states else [names]
    write_model(shape, names, states)
    rules = {"tolerance": {"*": shape.tolerance}} if shape.tolerance else {}
    simulator = {"use": "verilog" if shape.bits else "esterel"}
    pathlib.Path("retick.json").write_text(
        json.dumps({"chain": [{"use": "replay"}, simulator, {"use": "validate", **rules}]}))
    # Within the tolerance but not equal, so that the comparison has to work.
    is_off = shape.tolerance and shape.type == "double"
    with open("t.eso", "w") as file:
        for present in itertools.cycle(states) if shape.has_states else iter(draw, None):
            cells = [(name, shape.value()) for name in present]
            inputs = " ".join(f"I{name}({value})" if shape.type else f"I{name}"
                              for name, value in cells)
            outputs = " ".join(
                f"O{name}({float(str(value)) * (1 + 1e-9) if is_off else value})"
                if shape.type else f"O{name}" for name, value in cells)
            size -= file.write(f"{inputs}\n% Output: {outputs}\n;\n")
            if size <= 0:
                break


def speed(file: str, *command: str | pathlib.Path) -> str:
    (best,) = harness.side_by_side(command, rounds=3)
    return f"{pathlib.Path(file).stat().st_size / 2**20 / best.cpu:.0f}"


def check_speed(shape: Shape, extension: str) -> str:
    # A table has a cell for every signal in every tick.
    if extension in ("csv", "rif") and shape.is_sparse:
        return "-"
    file = f"t.{extension}"
    if extension != "eso":
        harness.run([RETICK, "convert", "t.eso", file])
    return speed("t.eso" if extension == "eso.zst" else file,
                 RETICK, "check", shape.model, "--trace-file", file)


def measure(shape: Shape) -> list[str]:
    write_pair(shape, SIZE)
    figures = [check_speed(shape, extension) for extension in FORMATS]
    record: harness.Command = [RETICK, "record", shape.model, "--inputs", "t.eso"]
    harness.run(record)
    rules = json.dumps({"tolerance": {"*": shape.tolerance}} if shape.tolerance else {})
    return figures + [
        speed("t.eso", *record, "--replace", "0"),
        speed("t.eso", RETICK, "convert", "t.eso", "copy.eso", "--overwrite"),
        speed("t.eso", RETICK, "diff", "t.eso", "copy.eso"),
        speed("t.eso", RETICK, "cover", shape.model),
        # A class copies each of its ports in each tick, which would hide retick's own work.
        "-" if shape.is_sparse else
        speed("t.eso", LIBRARY, "t.eso", str(shape.signals), shape.prefix, rules)]


def print_row(title: str, cells: list[str]) -> None:
    print(f"{title:<24}" + "".join(f"{cell:>8}" for cell in cells), flush=True)


if __name__ == "__main__":
    harness.run(["cmake", "--build", RETICK.parent, "--target", LIBRARY.name])
    print_row("MB per CPU second", FORMATS + JOBS)
    for one in SHAPES:
        if len(sys.argv) == 1 or any(part in one.name for part in sys.argv[1:]):
            if not one.bits or harness.available("verilator"):
                with harness.scratch():
                    print_row(one.name, measure(one))
