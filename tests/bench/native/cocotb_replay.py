"""Replays vectors.txt with cocotb, and leaves the CPU seconds of its loop alone in seconds.txt."""

import pathlib
import sys
import time
from typing import Any

import cocotb
from cocotb.triggers import Timer
from cocotb_tools.runner import get_runner


async def replay(design: Any) -> None:
    inputs = [design[name] for name in "a b r add count clear x y".split()]
    outputs = [design[name] for name in "o has_a has_b wraps is_odd is_zero sum total".split()]
    clock = design.clk
    half = Timer(1, "step")
    start = time.process_time()
    with open("vectors.txt") as lines:
        for line in lines:
            values = list(map(int, line.split()))
            for port, value in zip(inputs, values):
                port.value = value
            clock.value = 0
            await half
            assert [int(port.value) for port in outputs] == values[8:]
            clock.value = 1
            await half
    pathlib.Path("seconds.txt").write_text(str(time.process_time() - start))


if __name__ == "__main__":
    runner = get_runner("verilator")
    runner.build(sources=[sys.argv[1]], hdl_toplevel="mixer", build_args=["-Wno-fatal", "-O3"])
    runner.test(test_module="cocotb_replay", hdl_toplevel="mixer", test_dir=".")
else:
    test = cocotb.test(replay)
