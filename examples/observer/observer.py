"""Emits SAFE unless cars and people meet, or follow each other with no tick between them."""
import json
import sys

before: set[str] = set()
for line in sys.stdin:
    now = set(json.loads(line))
    print(json.dumps({"SAFE": not {"DRIVE", "WALK"} <= before | now}), flush=True)
    before = now
