"""Every command and format on traces of very different shapes, to show where speed is uneven.

It prints megabytes of trace for each CPU second. The model copies each input to an output, so the
figures are those of retick's own work. Arguments pick shapes by a part of their name.
"""

import dataclasses
import json
import pathlib
import random
import sys
from collections.abc import Callable

import harness
from harness import RETICK

FORMATS = ["eso", "csv", "jsonl", "ktrace", "rif", "vcd", "eso.zst"]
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


SHAPES = [
    Shape("1 signal", 1, 1),
    Shape("16 dense", 16, 16),
    Shape("16 pure", 16, 8, ""),
    Shape("1,000 dense", 1000, 1000),
    Shape("10,000 dense", 10_000, 10_000),
    Shape("1,000 sparse", 1000, 3),
    Shape("10,000 sparse", 10_000, 3),
    Shape("long names", 16, 8, prefix="plant_left_engine_controller_channel_" * 3),
    Shape("reals", 16, 16, "double", RANDOM.random),
    Shape("reals, tolerance", 16, 16, "double", RANDOM.random, tolerance={"rel": 1e-6}),
    Shape("lead and lag", 16, 16, tolerance={"lead": 2, "lag": 2}),
    Shape("strings", 16, 16, "string", lambda: f'"text {RANDOM.randrange(10**9)}"'),
]


def write_pair(shape: Shape, size: int) -> None:
    names = [f"{shape.prefix}{number}" for number in range(shape.signals)]
    kind = f" : {shape.type}" if shape.type else ""
    pathlib.Path("m.strl").write_text(
        "module M:\n"
        + "".join(f"input I{name}{kind};\noutput O{name}{kind};\n" for name in names) + "loop\n"
        + "".join(f"present I{name} then emit O{name}{f'(?I{name})' if kind else ''} end;\n"
                  for name in names) + "pause\nend\nend module\n")
    rules = {"tolerance": {"*": shape.tolerance}} if shape.tolerance else {}
    pathlib.Path("retick.json").write_text(json.dumps(
        {"chain": [{"use": "replay"}, {"use": "esterel"}, {"use": "validate", **rules}]}))
    # Within the tolerance but not equal, so that the comparison has to work.
    error = "1" if shape.tolerance and shape.type == "double" else ""
    with open("t.eso", "w") as file:
        while file.tell() < size:
            cells = [(names[index], f"{shape.value()}" if kind else "")
                     for index in sorted(RANDOM.sample(range(shape.signals), shape.present))]
            inputs = " ".join(f"I{name}({value})" if kind else f"I{name}" for name, value in cells)
            outputs = " ".join(
                f"O{name}({float(value) * (1 + 1e-9) if error else value})" if kind else f"O{name}"
                for name, value in cells)
            file.write(f"{inputs}\n% Output: {outputs}\n;\n")


def speed(file: str, *arguments: str) -> str:
    (best,) = harness.side_by_side([RETICK, *arguments], rounds=2)
    return f"{pathlib.Path(file).stat().st_size / 2**20 / best.cpu:9.0f}"


def measure(shape: Shape) -> None:
    # A table has a cell for every signal in every tick.
    is_sparse = shape.present * 10 < shape.signals
    write_pair(shape, SIZE // 10 if is_sparse else SIZE)
    row = f"{shape.name:<18}"
    for extension in FORMATS:
        if extension in ("csv", "rif") and is_sparse:
            row += f"{'-':>9}"
            continue
        file = f"t.{extension}"
        if extension != "eso":
            harness.run([RETICK, "convert", "t.eso", file])
        row += speed("t.eso" if extension == "eso.zst" else file,
                     "check", "m.strl", "--trace-file", file)
    harness.run([RETICK, "record", "m.strl", "--inputs", "t.eso"])
    row += speed("t.eso", "record", "m.strl", "--inputs", "t.eso", "--replace", "0")
    row += speed("t.eso", "convert", "t.eso", "copy.eso", "--overwrite")
    row += speed("t.eso", "diff", "t.eso", "copy.eso")
    row += speed("t.eso", "cover", "m.strl")
    print(row, flush=True)


if __name__ == "__main__":
    print(f"{'MB per CPU second':<18}"
          + "".join(f"{name:>9}" for name in [*FORMATS, "record", "convert", "diff", "cover"]))
    for one in SHAPES:
        if len(sys.argv) == 1 or any(part in one.name for part in sys.argv[1:]):
            with harness.scratch():
                measure(one)
