"""An FMU with 8 inputs and 8 outputs, checked against one CSV file by retick and by FMPy.

FMPY names an environment that has FMPy: micromamba create -p DIR -c conda-forge fmpy
"""

import pathlib
import zipfile

import harness
from harness import HERE, RETICK

TICKS = 1_000_000
INPUTS = {"a": 1, "b": 1, "r": 1, "add": 1, "count": 1, "clear": 1, "x": 255, "y": 255}
OUTPUTS = ["o", "has_a", "has_b", "wraps", "is_odd", "is_zero", "sum", "total"]


def description() -> str:
    variables = [(name, "input", f'start="0" min="0" max="{most}"')
                 for name, most in INPUTS.items()] + [(name, "output", "") for name in OUTPUTS]
    lines = [f'<ScalarVariable name="{name}" valueReference="{index}" causality="{causality}" '
             f'variability="discrete"><Integer {more}/></ScalarVariable>'
             for index, (name, causality, more) in enumerate(variables)]
    return ('<fmiModelDescription fmiVersion="2.0" modelName="mixer" guid="mixer">'
            '<CoSimulation modelIdentifier="mixer"/><DefaultExperiment stepSize="1"/>'
            f'<ModelVariables>{"".join(lines)}</ModelVariables><ModelStructure/>'
            '</fmiModelDescription>')


def prepare() -> None:
    harness.run(["cc", "-O2", "-shared", "-fPIC", HERE / "fmu" / "mixer.c", "-o", "mixer.so"])
    with zipfile.ZipFile("mixer.fmu", "w") as archive:
        archive.writestr("modelDescription.xml", description())
        archive.write("mixer.so", "binaries/linux64/mixer.so")
    harness.run([RETICK, "record", "mixer.fmu", "--random", str(TICKS), "--seed", "1",
                 "--trace-file", "recorded.csv"])
    rows = pathlib.Path("recorded.csv").read_text().splitlines()[1:]
    ports = len(INPUTS) + len(OUTPUTS)
    lines = [[*INPUTS, *OUTPUTS]] + [row.split(",")[-ports:] for row in rows]
    pathlib.Path("mixer.csv").write_text("".join(",".join(line) + "\n" for line in lines))


def main() -> None:
    environment = harness.folder_from("FMPY")
    if environment is None:
        return
    with harness.scratch():
        prepare()
        loop: harness.Command = [environment / "bin" / "python", HERE / "fmu" / "fmpy_loop.py",
                                 "mixer.fmu", "mixer.csv"]
        seconds: list[float] = []
        _, retick = harness.side_by_side(lambda: seconds.append(float(harness.run(loop))),
                                         [RETICK, "check", "mixer.fmu"])
        harness.ratio("FMU: against FMPy's best loop, CPU time", min(seconds), retick.cpu, 20)
        harness.ratio("FMU: the same, by retick's wall clock", min(seconds), retick.wall, 20)


if __name__ == "__main__":
    main()
