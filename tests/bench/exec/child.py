"""The same model as child.c, as a user would write it in Python."""
import json
import sys

total = 0
for line in sys.stdin:
    inputs = json.loads(line)
    outputs: dict[str, int] = {}
    for port in range(8):
        total = (total + inputs.get(f"I{port}", -1) + 1) % 1000
        if total % 2 == 1:
            outputs[f"O{port}"] = True if port < 6 else total
    print(json.dumps(outputs), flush=True)
