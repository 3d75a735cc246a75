"""Large suites: many small pairs, one huge trace, two cores, a shard's own cost, and start-up."""

import pathlib
import re
import shutil

import harness
from harness import RETICK

LAMP = harness.ROOT / "examples" / "lamp"
BLOCK = ("ON\n% Output: GLOW(1)\n;\n\n% Output: GLOW(2)\n;\n\n% Output: GLOW(3)\n;\n"
         "OFF\n% Output:\n;\n")


def write_pairs(folder: pathlib.Path, count: int) -> list[pathlib.Path]:
    model, trace = (LAMP / "lamp.s").read_text(), (LAMP / "lamp.eso").read_text()
    models = []
    for number in range(count):
        path = folder / f"d{number // 500}" / f"m{number}.s"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(model.replace("Lamp", f"Lamp{number}"))
        path.with_suffix(".eso").write_text(trace[:trace.rindex("! reset;")])
        models.append(path)
    return models


def write_long(name: str, traces: int, megabytes_each: int) -> None:
    shutil.copy(LAMP / "lamp.s", f"{name}.s")
    megabyte = BLOCK * (2**20 // len(BLOCK))
    with open(f"{name}.eso", "w") as file:
        for _ in range(traces):
            file.write("! reset;\n")
            for _ in range(megabytes_each):
                file.write(megabyte)


def two_cores(name: str, path: str) -> None:
    one, two = harness.side_by_side([RETICK, "check", path, "-j", "1"],
                                    [RETICK, "check", path, "-j", "2"], rounds=5)
    harness.ratio(f"-j 2 against -j 1, {name}", one.wall, two.wall, 1.8)


def many_pairs() -> None:
    models = write_pairs(pathlib.Path("few"), 10_000)
    write_pairs(pathlib.Path("many"), 100_000)
    few, many = harness.side_by_side([RETICK, "check", "few"], [RETICK, "check", "many"])
    harness.at_most("time for 100,000 pairs over that for 10,000", many.wall / few.wall, 11, "x",
                    f"{many.wall:.3g} s and {few.wall:.3g} s")
    small, large = (harness.private_megabytes([RETICK, "check", name, "--json", "result.json"])
                    for name in ("few", "many"))
    harness.at_most("memory for each more case", (large - small) * 1024 / 90_000, 2, "KB")

    pathlib.Path("CTestTestfile.cmake").write_text(
        "".join(f'add_test({model.stem} "{RETICK}" check {model})\n' for model in models))
    ctest, own = harness.side_by_side(["ctest", "-j", "2", "--quiet"], [RETICK, "check", "few"],
                                      rounds=1)
    harness.ratio("10,000 pairs against CTest with a process for each", ctest.wall, own.wall, 20)
    two_cores("100,000 small files", "many")

    shard, merge = harness.side_by_side(
        [RETICK, "check", "many", "--shard", "0/1000", "--json", "shard.json"],
        [RETICK, "merge", "result.json"])
    harness.figure("one of 1,000 shards of 100,000 pairs", shard.wall, "s")
    harness.figure("merging the results of 100,000 cases", merge.wall, "s")


def long_traces() -> None:
    write_long("huge", 1, 2048)
    harness.at_most("private memory for a trace of 2 GB",
                    harness.private_megabytes([RETICK, "check", "huge.s"]), 64, "MB")
    pathlib.Path("huge.eso").unlink()
    write_long("traces", 200, 1)
    two_cores("one file of 200 traces", "traces.s")


def start_up() -> None:
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", harness.run(["readelf", "-d", RETICK]))
    pathlib.Path("empty.cpp").write_text("int main() {}\n")
    harness.run(["g++", "-O2", "empty.cpp", "-o", "empty", "-Wl,--no-as-needed",
                 *(f"-l:{library}" for library in needed)])
    shutil.copytree(LAMP, "lamp")
    empty, own = harness.side_by_side(["./empty"], [RETICK, "check", "lamp/lamp.s"], rounds=300)
    harness.at_most("start-up over an empty program with the same libraries",
                    own.wall / empty.wall, 2, "x",
                    f"{own.wall * 1000:.2f} ms and {empty.wall * 1000:.2f} ms")


if __name__ == "__main__":
    for part in (start_up, many_pairs, long_traces):
        with harness.scratch():
            part()
