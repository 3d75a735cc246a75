"""What the benchmarks share: running and timing commands, and the table of results.

A benchmark is a script bench_NAME.py. It makes its inputs in `scratch()`, times retick beside its
baseline with `side_by_side`, and prints each figure with `ratio` or `at_most`.
"""

import contextlib
import dataclasses
import os
import pathlib
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parent.parent
RETICK = pathlib.Path(os.environ.get("RETICK", ROOT / "build" / "retick")).resolve()

Command = Sequence[str | pathlib.Path]


@dataclasses.dataclass(frozen=True)
class Timing:
    """In seconds. `cpu` is user and system time, with that of the children waited for."""

    wall: float
    cpu: float


def run(command: Command, status: int = 0, stdin: pathlib.Path | None = None) -> str:
    """Runs a command, insists on its exit status, and gives its standard output."""
    with open(stdin or os.devnull, "rb") as source:
        done = subprocess.run(command, stdin=source, capture_output=True, check=False)
    if done.returncode != status:
        log = (done.stdout + done.stderr).decode(errors="replace")[-3000:]
        sys.exit(f"{' '.join(map(str, command))} exited with {done.returncode}:\n{log}")
    return done.stdout.decode(errors="replace")


def timed(work: Command | Callable[[], object]) -> Timing:
    """Times one run of a command, or the commands that a function runs."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    if callable(work):
        work()
    else:
        run(work)
    wall = time.perf_counter() - start
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Timing(wall, after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime)


def side_by_side(*works: Command | Callable[[], object], rounds: int = 3) -> list[Timing]:
    """The best timing of each, run in turns so that all meet the same load."""
    runs = [[timed(work) for work in works] for _ in range(rounds)]
    return [
        Timing(min(one.wall for one in own), min(one.cpu for one in own)) for own in zip(*runs)
    ]


def private_megabytes(command: Command) -> float:
    """The most anonymous memory that the command's own process holds, sampled each millisecond."""
    most = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        while child.poll() is None:
            with contextlib.suppress(OSError):
                for line in pathlib.Path(f"/proc/{child.pid}/status").read_text().splitlines():
                    if line.startswith("RssAnon:"):
                        most = max(most, int(line.split()[1]))
            time.sleep(0.001)
    if child.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} exited with {child.returncode}")
    return most / 1024


@contextlib.contextmanager
def scratch() -> Iterator[pathlib.Path]:
    """Works in a fresh folder, with an empty build cache."""
    with tempfile.TemporaryDirectory(prefix="retick-bench-") as folder, contextlib.chdir(folder):
        os.environ["XDG_CACHE_HOME"] = os.path.join(folder, ".cache")
        yield pathlib.Path(folder)


def folder_from(variable: str) -> pathlib.Path | None:
    """The folder that an environment variable names. Without it, a skip is printed."""
    if not os.environ.get(variable):
        skipped(f"{variable} is not set")
        return None
    return pathlib.Path(os.environ[variable]).resolve()


def available(program: str) -> bool:
    if shutil.which(program) is None:
        skipped(f"{program} is not installed")
        return False
    return True


def skipped(reason: str) -> None:
    print(f"SKIP  {reason}", flush=True)


def _row(is_met: bool, name: str, figure: str, target: str, detail: str) -> None:
    print(f"{'ok  ' if is_met else 'MISS'}  {name:<62}{figure:>11}  {target:<16}{detail}",
          flush=True)


def ratio(name: str, baseline: float, retick: float, target: float) -> None:
    """Prints how many times as fast retick was, from two times in seconds."""
    _row(baseline / retick >= target, name, f"{baseline / retick:.2f}x", f"target {target:g}x",
         f"{baseline:.4g} s against {retick:.4g} s")


def at_most(name: str, value: float, limit: float, unit: str, detail: str = "") -> None:
    _row(value <= limit, name, f"{value:.3g} {unit}", f"limit {limit:g} {unit}", detail)


def figure(name: str, value: float, unit: str, detail: str = "") -> None:
    """Prints a figure that has no target."""
    _row(True, name, f"{value:.3g} {unit}", "", detail)
