#!/usr/bin/env python3
"""Writes each mutant that `retick mutate` reports into the source, and compares with `check`.

Usage: mutants.py RETICK MODEL...

Each model is copied with the files that share its stem, and with its folder's schedule. The exit
status is 1 if some verdict differs, or if no mutant was tried.
"""

import json
import pathlib
import shutil
import subprocess
import sys
import tempfile
from typing import Any

BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def result_of(retick: str, command: str, model: pathlib.Path) -> Any:
    done = subprocess.run([retick, command, model.name, "--json", "-"], cwd=model.parent,
                          capture_output=True, check=False)
    return json.loads(done.stdout)


def statuses_by(check: Any) -> set[str]:
    """What `mutate` may say of a model for which `check` gave this result."""
    cases = check["cases"]
    if all(case["verdict"] in ("pass", "skip") for case in cases):
        return {"survived"}
    if all(case["trace"] is None for case in cases):
        return {"invalid"}
    if any(case["verdict"] == "fail" for case in cases):
        return {"killed"}
    return {"error", "endless"}


def disagreements(retick: str, model: pathlib.Path) -> tuple[int, int]:
    """How many mutants were tried, and for how many the verdicts differ."""
    mutants = result_of(retick, "mutate", model)["mutants"]
    wrong = 0
    for mutant in mutants:
        file = model.parent / mutant["file"]
        text = file.read_bytes()
        start = mutant["offset"] + (3 if text.startswith(BYTE_ORDER_MARK) else 0)
        file.write_bytes(text[:start] + mutant["replacement"].encode()
                         + text[start + mutant["length"]:])
        check = result_of(retick, "check", model)
        file.write_bytes(text)
        if mutant["status"] not in statuses_by(check):
            wrong += 1
            messages = [case["message"] for case in check["cases"] if case["message"]]
            print(f"{mutant['file']}:{mutant['line']}: {mutant['change']}: {mutant['status']},"
                  f" but check says {messages[:1] or 'pass'}\n    {mutant['after'].strip()}")
    return len(mutants), wrong


def main() -> int:
    retick = shutil.which(sys.argv[1])
    if retick is None:
        sys.exit(f"there is no program {sys.argv[1]}")
    tried = wrong = 0
    for model in map(pathlib.Path, sys.argv[2:]):
        with tempfile.TemporaryDirectory() as folder:
            for file in model.parent.iterdir():
                if file.name.startswith(model.stem + ".") or file.name == "retick.json":
                    shutil.copyfile(file, pathlib.Path(folder, file.name))
            counts = disagreements(str(pathlib.Path(retick).resolve()),
                                   pathlib.Path(folder, model.name))
        tried += counts[0]
        wrong += counts[1]
    print(f"{tried} mutants, {wrong} disagree")
    return 1 if wrong or not tried else 0


if __name__ == "__main__":
    sys.exit(main())
