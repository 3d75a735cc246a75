"""Checks an FMU against a CSV file with FMPy: fmpy_loop.py FMU CSV.

It is the quickest loop that FMPy allows: one set and one get for each tick, on arrays that are made
once. It prints the seconds that it took, without those for starting Python and importing FMPy.
"""

import csv
import ctypes
import importlib
import shutil
import sys
import time

fmpy = importlib.import_module("fmpy")
fmi2 = importlib.import_module("fmpy.fmi2")


def check(model: str, trace: str) -> None:
    description = fmpy.read_model_description(model, validate=False)
    folder = fmpy.extract(model)
    fmu = fmi2.FMU2Slave(guid=description.guid, unzipDirectory=folder, instanceName="bench",
                         modelIdentifier=description.coSimulation.modelIdentifier,
                         requireFunctions=False)
    fmu.instantiate()
    fmu.setupExperiment(startTime=0.0)
    fmu.enterInitializationMode()
    fmu.exitInitializationMode()
    inputs, outputs = (ctypes.c_uint * 8)(*range(8)), (ctypes.c_uint * 8)(*range(8, 16))
    buffer = (fmi2.fmi2Integer * 8)()
    with open(trace, newline="") as file:
        rows = csv.reader(file)
        next(rows)
        for tick, row in enumerate(rows):
            values = list(map(int, row))
            fmu.fmi2GetInteger(fmu.component, outputs, 8, buffer)
            if buffer[:] != values[8:]:
                sys.exit(f"tick {tick} differs")
            buffer[:] = values[:8]
            fmu.fmi2SetInteger(fmu.component, inputs, 8, buffer)
            fmu.fmi2DoStep(fmu.component, float(tick), 1.0, 1)
    fmu.terminate()
    fmu.freeInstance()
    shutil.rmtree(folder)


start = time.process_time()
check(*sys.argv[1:])
print(time.process_time() - start)
