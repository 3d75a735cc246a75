"""`mutate` against one `check` for each mutant, and `generate` against random ticks."""

import json
import pathlib
import random
import shutil
import subprocess
from typing import Any

import harness
from harness import RETICK

RANDOM_TICKS = 10_000
PROGRAMS = 20


def result_of(command: str, model: str) -> Any:
    return json.loads(harness.run([RETICK, command, model, "--json", "-"]))


def mutate_against_check(model: pathlib.Path, traces: int, ticks: int) -> None:
    """Both run on one core. The changed sources are written before the clock starts."""
    with harness.scratch():
        shutil.copyfile(model, model.name)
        for seed in range(traces):
            harness.run([RETICK, "record", model.name, "--random", str(ticks), "--seed", str(seed)])
        mutants = result_of("mutate", model.name)["mutants"]
        text = model.read_bytes()
        checks = []
        for number, mutant in enumerate(mutants):
            changed = pathlib.Path(str(number), model.name)
            changed.parent.mkdir()
            changed.write_bytes(text[:mutant["offset"]] + mutant["replacement"].encode()
                                + text[mutant["offset"] + mutant["length"]:])
            checks.append([str(RETICK), "check", str(changed), "--trace-file", model.stem + ".eso",
                           "-j", "1", "--fail-fast"])

        def check_each() -> None:
            for check, mutant in zip(checks, mutants):
                status = subprocess.run(check, stdout=subprocess.DEVNULL, check=False).returncode
                assert (status == 0) == (mutant["status"] == "survived"), mutant

        each, mutate = harness.side_by_side(check_each, [RETICK, "mutate", model.name, "-j", "1"])
        harness.ratio(f"mutate {model.name}: {len(mutants)} mutants, {traces} x {ticks} ticks",
                      each.cpu, mutate.cpu, 10)


def generate_against_random(models: list[pathlib.Path]) -> None:
    """Takes the models in turn, until enough of them have a mutant that random ticks kill."""
    rows = []
    for model in models:
        with harness.scratch():
            shutil.copyfile(model, model.name)
            record = [str(RETICK), "record", model.name, "--random", str(RANDOM_TICKS), "--seed=1"]
            if subprocess.run(record, capture_output=True, check=False).returncode != 0:
                continue
            mutate = subprocess.run([str(RETICK), "mutate", model.name, "--json", "-"],
                                    capture_output=True, check=False)
            by_random = json.loads(mutate.stdout)["summary"]["killed"]
            if by_random == 0:
                continue
            pathlib.Path(model.stem + ".eso").unlink()
            harness.run([RETICK, "generate", model.name])
            rows.append((by_random, result_of("mutate", model.name)["summary"]["killed"],
                         result_of("check", model.name)["summary"]["ticks"], model.name))
        if len(rows) == PROGRAMS:
            break
    behind = [name for by_random, generated, _, name in rows if generated < by_random]
    harness.at_most(f"generate kills fewer than {RANDOM_TICKS} random ticks, of {len(rows)}",
                    len(behind), 0, "programs",
                    f"{sum(row[1] for row in rows)} against {sum(row[0] for row in rows)} kills "
                    + " ".join(behind))
    harness.at_most("generate: the most ticks for one program", max(row[2] for row in rows),
                    RANDOM_TICKS // 10 - 1, "ticks")


def memory_of_search() -> None:
    """Counters give more states than any budget can search."""
    with harness.scratch():
        pathlib.Path("m.strl").write_text(
            "module M: input A, B, C; output O;\n"
            "[await 100000 A || await 100000 B || await 100000 C]; emit O end module\n")
        for budget in (4_000_000, 20_000_000):
            command = [str(RETICK), "compare", "m.strl", "--against=m.strl", f"--budget={budget}"]
            harness.at_most(f"compare with a budget of {budget} ticks: memory",
                            harness.private_megabytes(command), 256, "MB")


def memory_of_shapes() -> None:
    """Neither the length of a recorded trace nor the number of inputs may fill the memory."""
    with harness.scratch():
        shutil.copyfile(harness.ROOT / "examples" / "press" / "press.strl", "m.strl")
        harness.run([RETICK, "record", "m.strl", "--random", "3000000", "--seed", "1"])
        for words in (["mutate"], ["compare", "--against=m.strl"]):
            harness.at_most(f"{words[0]} with a trace of 3,000,000 ticks: memory",
                            harness.private_megabytes([RETICK, *words, "m.strl"]), 256, "MB")
        signals = {f"i{port}": {"dir": "inout", "type": "uint16"} for port in range(5000)}
        pathlib.Path("wide.cat").touch()
        pathlib.Path("retick.json").write_text(json.dumps({"signals": signals, "chain": [
            {"use": "replay"}, {"use": "exec", "command": ["cat"]}, {"use": "validate"}]}))
        harness.at_most("compare with 5,000 inputs of 16 bits: memory", harness.private_megabytes(
            [RETICK, "compare", "wide.cat", "--against=wide.cat", "-j1", "--seconds=2"]), 256, "MB")


def main() -> None:
    examples = harness.ROOT / "examples"
    for model in (examples / "vending" / "vending.s", examples / "press" / "press.strl"):
        mutate_against_check(model, 1, RANDOM_TICKS)
    memory_of_search()
    memory_of_shapes()
    if corpus := harness.folder_from("RETICK_CORPUS"):
        models = sorted((corpus / "esterel" / "pass").glob("*.strl"))
        by_size = sorted(models, key=lambda model: model.stat().st_size)
        for model in (by_size[-6], by_size[-3]):
            mutate_against_check(model, 10, 100)
            mutate_against_check(model, 1, RANDOM_TICKS)
        random.Random(8).shuffle(models)
        generate_against_random(models)


if __name__ == "__main__":
    main()
