"""The traces of the design that the C and Verilog benchmarks share: 8 inputs and 8 outputs."""

import pathlib
import random

import harness
from harness import HERE, RETICK

SOURCES = HERE / "native"
INPUTS = "a b r add count clear x y".split()
OUTPUTS = "o has_a has_b wraps is_odd is_zero sum total".split()


def listed(names: list[str], values: list[str]) -> str:
    """As ESO files have it: a bit that is set by its name, a number with its value."""
    bits = [name for name, value in zip(names[:6], values) if value == "1"]
    return " ".join(bits + [f"{name}({value})" for name, value in zip(names[6:], values[6:])])


def write_traces(model: str, ticks: int) -> None:
    """Writes the same ticks to vectors.txt, trace.csv and trace.eso, and their inputs alone to
    inputs.txt and inputs.csv. Each baseline checks the outputs that retick recorded."""
    draw = random.Random(1).getrandbits
    inputs = "".join(",".join(str(draw(bits)) for bits in (1, 1, 1, 1, 1, 1, 8, 8)) + "\n"
                     for _ in range(ticks))
    pathlib.Path("inputs.csv").write_text(",".join(INPUTS) + "\n" + inputs)
    pathlib.Path("inputs.txt").write_text(inputs.replace(",", " "))
    recorded = pathlib.Path("recorded.csv")
    harness.run([RETICK, "record", model, "--inputs", "inputs.csv", "--trace-file", recorded])
    lines = recorded.read_text().replace("true", "1").replace("false", "0").splitlines()
    recorded.unlink()
    titles = [title.split(":")[-1] for title in lines[0].split(",")]
    columns = [titles.index(name) for name in INPUTS + OUTPUTS]
    with (open("vectors.txt", "w") as vectors, open("trace.csv", "w") as table,
          open("trace.eso", "w") as eso):
        table.write(",".join(INPUTS + OUTPUTS) + "\n")
        eso.write("! reset;\n")
        for line in lines[1:]:
            cells = line.split(",")
            row = [cells[column] for column in columns]
            vectors.write(" ".join(row) + "\n")
            table.write(",".join(row) + "\n")
            eso.write(f"{listed(INPUTS, row[:8])}\n% Output: {listed(OUTPUTS, row[8:])}\n;\n")


def check(model: str, trace: str) -> harness.Command:
    return [RETICK, "check", model, "--trace-file", trace]
