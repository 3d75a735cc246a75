"""A child process in the json protocol: retick, a lock-step driver, and the child alone.

All by wall clock. The target is met by either figure: 5 times the driver's speed, or at most 10%
more time than the child takes between two pipes.
"""

import json
import pathlib
import shlex
import sys

import harness
from harness import HERE, RETICK


def prepare(child: list[str], ticks: int) -> None:
    pure: dict[str, object] = {"type": "pure"}
    valued: dict[str, object] = {"type": "int", "range": [0, 999]}
    signals = {f"{prefix}{port}": (pure if port < 6 else valued) | {"dir": direction}
               for prefix, direction in (("I", "in"), ("O", "out")) for port in range(8)}
    link = {"use": "exec", "command": ["sh", "-c", f"tee requests | {shlex.join(child)}"]}
    schedule = {"models": "*.model", "signals": signals,
                "chain": [{"use": "replay"}, link, {"use": "validate"}]}
    pathlib.Path("mixer.model").touch()
    pathlib.Path("retick.json").write_text(json.dumps(schedule))
    harness.run([RETICK, "record", "mixer.model", "--random", str(ticks), "--seed", "1"])
    link["command"] = child
    pathlib.Path("retick.json").write_text(json.dumps(schedule))


def measure(language: str, child: list[str], ticks: int) -> None:
    with harness.scratch():
        for name in ("child", "lock_step"):
            harness.run(["cc", "-O2", HERE / "exec" / f"{name}.c", "-o", name])
        prepare(child, ticks)

        def lock_step() -> None:
            if int(harness.run(["./lock_step", "mixer.eso", *child])) != ticks:
                sys.exit("the lock-step driver did not run every tick")

        driver, alone, retick = harness.side_by_side(
            lock_step, ["sh", "-c", f"cat requests | {shlex.join(child)} | cat >/dev/null"],
            [RETICK, "check"], rounds=3)
        name = f"exec, child in {language}"
        speed = driver.wall / retick.wall
        overhead = 100 * (retick.wall / alone.wall - 1)
        times = f"{retick.wall:.4g} s against {alone.wall:.4g} s"
        if speed >= 5 or overhead > 10:
            harness.ratio(f"{name}, against a lock-step driver", driver.wall, retick.wall, 5)
        else:
            harness.figure(f"{name}, against a lock-step driver", speed, "x")
        if overhead <= 10 or speed < 5:
            harness.at_most(f"{name}, time above the child's alone", overhead, 10, "%", times)
        else:
            harness.figure(f"{name}, time above the child's alone", overhead, "%", times)


def main() -> None:
    measure("C", ["./child"], 200_000)
    measure("Python", [sys.executable, str(HERE / "exec" / "child.py")], 50_000)


if __name__ == "__main__":
    main()
