"""A pedestrian crossing. BUTTON stops the cars for four ticks; people walk in the middle two."""
import json
import sys

PHASES: list[dict[str, bool]] = [{"DRIVE": True}, {}, {"WALK": True}, {"WALK": True}, {}]

phase = 0
for line in sys.stdin:
    if phase > 0 or json.loads(line).get("BUTTON"):
        phase = (phase + 1) % len(PHASES)
    print(json.dumps(PHASES[phase]), flush=True)
