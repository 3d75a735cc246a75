"""The built-in Esterel beside Esterel v5 and gcc, from an edit to the verdict and on long traces.

Needs ESTEREL and RETICK_CORPUS. All figures are CPU time, and a verdict starts with an empty build
cache. Arguments pick among "corpus" and PROGRAMS. Traces of 10^7 ticks take minutes and
gigabytes, so without "--long" only abro gets one.
"""

import contextlib
import functools
import json
import os
import pathlib
import re
import shutil
import sys

import harness
from harness import RETICK, run

PROGRAMS = {
    "abro": "pass/abro-scl",
    "tcint": "pass/test-tcint-noint",
    "atds": "pass/test-atds-100-noint",
    "ww": "open/test-ww",
    "chorus": "open/test-chorus",
}
# It reads an unwritten value: csimul stops there, and v5's back ends disagree on what it emits.
UNSETTLED = {"chorus"}
LENGTHS = {10**3: "10^3", 10**5: "10^5", 10**7: "10^7"}
CSIMUL_TICKS = 10**5
LEVELS = ("-O0", "-O1", "-O2")
SCHEDULE = {
    "chain": [{"use": "replay"}, {"use": "esterel", "unwritten": "zero"}, {"use": "validate"}]
}


def check(*arguments: str | pathlib.Path) -> None:
    shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)
    run([RETICK, "check", "-j", "1", *arguments])


def build_csimul(v5: pathlib.Path, model: pathlib.Path, level: str, *options: str) -> None:
    """Makes ./simulator."""
    run([v5 / "bin/esterel.exe", "-simul", *options, "-B", "simulator", model])
    library = v5 / "lib/libcoresim.a"
    run(["gcc", "-w", level, "-no-pie", "simulator.c", library, "-o", "simulator"])


def write_stimulus(trace: pathlib.Path) -> pathlib.Path:
    """csimul takes all behind a % as a comment, so it gets the inputs alone."""
    stimulus = trace.with_suffix(".in")
    stimulus.write_text(re.sub(r"%[^;\n]*", "", trace.read_text()))
    return stimulus


def edit_to_verdict(v5: pathlib.Path, corpus: pathlib.Path) -> None:
    """The compiled route runs each trace in csimul, and is spared the comparison."""
    shutil.copytree(corpus / "pass", "pass")
    models = sorted(pathlib.Path("pass").glob("*.strl"))
    stimuli = {model: write_stimulus(model.with_suffix(".eso")) for model in models}

    def compiled(model: pathlib.Path, options: list[str]) -> None:
        build_csimul(v5, model, "-O0", *options)
        run(["./simulator"], stdin=stimuli[model])

    theirs = 0.0
    for model in list(models):
        # Only v5's interpreter takes a cyclic program, and host types need a header.
        for options in ([], ["-I"]):
            with contextlib.suppress(SystemExit):
                theirs += harness.timed(functools.partial(compiled, model, options)).cpu
                break
        else:
            harness.skipped(f"v5 and gcc cannot build {model}")
            model.with_suffix(".eso").unlink()
            model.unlink()
            models.remove(model)

    def one_by_one() -> None:
        for model in models:
            check(model)

    batch, single = harness.side_by_side(lambda: check("pass"), one_by_one, rounds=2)
    name = f"edit to verdict, {len(models)} programs"
    harness.ratio(f"{name} in one run", theirs, batch.cpu, 100)
    harness.ratio(f"{name} in a run each", theirs, single.cpu, 100)


def write_ports(code: str) -> None:
    """Writes the part of the fscanf harness that depends on the module's interface."""
    inputs = re.findall(r"^void (\w+?)_I_(\w+) \((\w+)", code, re.MULTILINE)
    outputs = re.findall(r"^extern void (\w+?)_O_(\w+)\((\w*)\)", code, re.MULTILINE)
    module = outputs[0][0]
    lines = ['#include "m.c"', f"#define REACT {module}", f"#define RESET {module}_reset"]
    for _, name, kind in inputs:
        value = "" if kind == "void" else "numberOf(value)"
        lines.append(f"static void give_{name}(const char* value) {{{module}_I_{name}({value});}}")
        lines.append(f'static Port in_{name} = {{"{name}", give_{name}}};')
    for _, name, kind in outputs:
        action = f"emitText(&out_{name}, _{kind}_to_text(value))"
        if kind in ("", "integer", "boolean"):
            action = f"emit(&out_{name}, {'value' if kind else 0})"
        lines.append(f'static Port out_{name} = {{"{name}"}};')
        lines.append(f"void {module}_O_{name}({kind and kind + ' value'}) {{ {action}; }}")
    lines.append("#define INPUTS " + ", ".join(f"&in_{name}" for _, name, _ in inputs))
    lines.append("#define OUTPUTS " + ", ".join(f"&out_{name}" for _, name, _ in outputs))
    pathlib.Path("ports.h").write_text("\n".join(lines) + "\n")


def compiled_route(v5: pathlib.Path, level: str, verdict: str) -> None:
    run([v5 / "bin/esterel.exe", "m.strl"])
    write_ports(pathlib.Path("m.c").read_text())
    run(["gcc", "-w", level, "-I.", harness.HERE / "esterel_harness.c", "-o", "harness"])
    said = run(["./harness"], stdin=pathlib.Path("m.eso"))
    if not said.startswith(verdict):
        sys.exit(f"v5's code says {said}")


def long_traces(v5: pathlib.Path, name: str, source: pathlib.Path, longest: int) -> None:
    for suffix in (".strl", ".h"):
        if source.with_suffix(suffix).exists():
            shutil.copy(source.with_suffix(suffix), "m" + suffix)
    pathlib.Path("retick.json").write_text(json.dumps(SCHEDULE))
    trace = pathlib.Path("m.eso")
    ours = functools.partial(check, "m.strl")
    for ticks, length in LENGTHS.items():
        if ticks > longest:
            harness.skipped(f"{name}: {length} ticks need --long")
            continue
        trace.unlink(missing_ok=True)
        run([RETICK, "record", "m.strl", "--random", str(ticks), "--seed", "1"])
        verdict = f"{ticks} ticks, " + ("" if name in UNSETTLED else "0 mismatches")
        levels = LEVELS if ticks <= CSIMUL_TICKS else LEVELS[-1:]
        routes = [functools.partial(compiled_route, v5, level, verdict) for level in levels]
        own, *others = harness.side_by_side(ours, *routes, rounds=1)
        best, level = min(zip((other.cpu for other in others), levels))
        title = f"{name}: verdict on {length} ticks, v5 + gcc {level}"
        harness.ratio(title, best, own.cpu, 2)
        if ticks < 10**7 and os.path.exists(os.environ["XDG_CACHE_HOME"]):
            # An edit of the Esterel alone leaves the build of the host code valid.
            (cached,) = harness.side_by_side([RETICK, "check", "m.strl"])
            harness.ratio(f"{title}, C unchanged", best, cached.cpu, 2)
        if ticks == CSIMUL_TICKS:
            against_csimul(v5, name, write_stimulus(trace))


def against_csimul(v5: pathlib.Path, name: str, stimulus: pathlib.Path) -> None:
    """Here neither side's build counts."""
    if name in UNSETTLED:
        harness.skipped(f"{name}: csimul stops where it reads an unwritten value")
        return

    def csimul() -> None:
        if run(["./simulator"], stdin=stimulus).count("--- Output:") != CSIMUL_TICKS:
            sys.exit(f"csimul left out ticks of {name}")

    if pathlib.Path("m.h").exists():
        shutil.copy("m.h", "simulator.h")
    build_csimul(v5, pathlib.Path("m.strl"), "-O2")
    theirs, ours = harness.side_by_side(csimul, [RETICK, "check", "m.strl"], rounds=1)
    harness.ratio(f"{name}: {LENGTHS[CSIMUL_TICKS]} ticks, csimul", theirs.cpu, ours.cpu, 20)


def main() -> None:
    v5, corpus = harness.folder_from("ESTEREL"), harness.folder_from("RETICK_CORPUS")
    if v5 is None or corpus is None:
        return
    for name in [word for word in sys.argv[1:] if word != "--long"] or ["corpus", *PROGRAMS]:
        with harness.scratch():
            if name == "corpus":
                edit_to_verdict(v5, corpus / "esterel")
            else:
                longest = 10**7 if name == "abro" or "--long" in sys.argv else CSIMUL_TICKS
                long_traces(v5, name, corpus / "esterel" / PROGRAMS[name], longest)


if __name__ == "__main__":
    main()
