"""C, Verilog, FMU and exec models with few and many ports of each type.

Each model copies its inputs to its outputs, so the figures are those of retick's own work: the CPU
time of the first run with its build and of a later start, and the megabytes of ESO for each CPU
second at two sizes. Arguments pick rows by a part of their name, such as "c: 1,000".
"""

import dataclasses
import json
import pathlib
import platform
import random
import sys
import zipfile
from collections.abc import Callable

import harness
from harness import HERE, RETICK

SIZE = 40 * 2**20
RANDOM = random.Random(1)
LENGTH = 64


@dataclasses.dataclass(frozen=True)
class Kind:
    """A type as each simulator declares it. A simulator that lacks it has an empty text."""

    value: Callable[[], object]
    c: str
    verilog: str
    fmu: str


KINDS = {
    "integers": Kind(lambda: RANDOM.randrange(1000), "unsigned short {}", "[15:0] {}", "UInt16"),
    "reals": Kind(RANDOM.random, "double {}", "real {}", "Float64"),
    "strings": Kind(lambda: f"text {RANDOM.randrange(10**9)}", "const char* {}", "string {}",
                    "String"),
    "arrays": Kind(lambda: [RANDOM.randrange(1000) for _ in range(LENGTH)],
                   f"unsigned short {{}}[{LENGTH}]", f"[15:0] {{}} [{LENGTH}]", "UInt16"),
    "128 bits": Kind(lambda: RANDOM.getrandbits(128), "unsigned __int128 {}", "[127:0] {}", ""),
    "4,096 bits": Kind(lambda: RANDOM.getrandbits(4096), "", "[4095:0] {}", ""),
}
SHAPES = [(ports, "integers") for ports in (1, 1000, 10_000)] + [
    (16, kind) for kind in KINDS if kind != "integers"]


def write_schedule(model: str, link: dict[str, object]) -> None:
    pathlib.Path("retick.json").write_text(json.dumps(
        {"models": model, "chain": [{"use": "replay"}, link, {"use": "validate"}]}))


def write_c(ports: int, kind: Kind) -> None:
    members = "".join(f"{kind.c.format(f'p{port}')};\n" for port in range(ports))
    pathlib.Path("m.c").write_text(
        f"struct {{\n{members}}} in, out;\nvoid step(void) {{ out = in; }}\n")
    write_schedule("m.c", {"use": "c", "step": "step()",
                           "inputs": {f"i{port}": f"in.p{port}" for port in range(ports)},
                           "outputs": {f"o{port}": f"out.p{port}" for port in range(ports)}})


def write_verilog(ports: int, kind: Kind) -> None:
    heading = ",\n".join(f"input {kind.verilog.format(f'i{port}')}, "
                         f"output {kind.verilog.format(f'o{port}')}" for port in range(ports))
    body = "".join(f"assign o{port} = i{port};\n" for port in range(ports))
    pathlib.Path("m.sv").write_text(f"module m(input clk, {heading});\n{body}endmodule\n")
    write_schedule("m.sv", {"use": "verilog"})


def write_fmu(ports: int, kind: Kind) -> None:
    length = LENGTH if kind is KINDS["arrays"] else 1
    harness.run(["cc", "-O2", "-shared", "-fPIC", f"-DPORTS={ports}", f"-DLENGTH={length}",
                 HERE / "ports" / "copy.c", "-o", "m.so"])
    dimension = f'<Dimension start="{length}"/>' if length > 1 else ""
    variables = "\n".join(
        f'<{kind.fmu} name="{side[0]}{port}" valueReference="{2 * port + odd}" causality="{side}" '
        f'variability="discrete">{dimension}</{kind.fmu}>'
        for port in range(ports) for odd, side in enumerate(("input", "output")))
    with zipfile.ZipFile("m.fmu", "w") as archive:
        archive.writestr(
            "modelDescription.xml",
            '<fmiModelDescription fmiVersion="3.0" modelName="m" instantiationToken="m">'
            '<CoSimulation modelIdentifier="m"/><DefaultExperiment stepSize="1"/>'
            f"<ModelVariables>{variables}</ModelVariables></fmiModelDescription>")
        archive.write("m.so", f"binaries/{platform.machine()}-linux/m.so")
    write_schedule("m.fmu", {"use": "fmu", "sample": "after"})


def write_exec(_ports: int, _kind: Kind) -> None:
    pathlib.Path("m.cat").touch()
    write_schedule("m.cat", {"use": "exec", "command": ["cat"]})


def write_trace(name: str, ports: int, kind: Kind, output: str, size: int) -> float:
    """Tells its megabytes."""
    def tick() -> str:
        values = [json.dumps(kind.value(), separators=(",", ":")) for _ in range(ports)]
        sides = [" ".join(f"{letter}{port}({value})" for port, value in enumerate(values))
                 for letter in ("i", output)]
        return f"{sides[0]}\n% Output: {sides[1]}\n;\n"

    block = "".join(tick() for _ in range(max(1, min(size // 2000, 4000) // ports)))
    text = "! reset;\n" + block * max(1, size // len(block))
    pathlib.Path(name).write_text(text)
    return len(text) / 2**20


def measure(name: str, ports: int, kind: Kind, output: str) -> None:
    sizes = [write_trace(f"m.{size}.eso", ports, kind, output, size)
             for size in (0, SIZE // 10, SIZE)]
    checks = [[str(RETICK), "check", f"m.{size}.eso", "-j", "1"] for size in (0, SIZE // 10, SIZE)]
    first = harness.timed(checks[0])
    start, short, long = harness.side_by_side(*checks, rounds=2)
    harness.figure(name, sizes[2] / long.cpu, "MB/s",
                   f"{sizes[1] / short.cpu:.3g} MB/s on a tenth; first run {first.cpu:.3g} s, "
                   f"start {start.cpu:.3g} s")


def main() -> None:
    writers = {"c": write_c, "fmu": write_fmu, "exec": write_exec, "verilog": write_verilog}
    # One cache for all, so that only the first model pays for the run-time that they share.
    with harness.scratch() as folder:
        for simulator, write in writers.items():
            for ports, values in SHAPES:
                name = f"{simulator}: {ports:,} x {values}"
                is_picked = not sys.argv[1:] or any(part in name for part in sys.argv[1:])
                if is_picked and getattr(KINDS[values], simulator, True):
                    write(ports, KINDS[values])
                    measure(name, ports, KINDS[values], "i" if simulator == "exec" else "o")
                    for file in folder.glob("m.*"):
                        file.unlink()


if __name__ == "__main__":
    main()
