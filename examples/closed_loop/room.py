"""The plant. It starts at 17 degrees, gains 2 in a tick with heating, and loses 1 without."""
import json
import sys

temperature = 17
for line in sys.stdin:
    temperature += 2 if json.loads(line)["heating"] else -1
    print(json.dumps({"temperature": temperature}), flush=True)
