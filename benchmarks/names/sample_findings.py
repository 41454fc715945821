"""Draw 100 findings of rules 1 to 3 at random, to be judged as in findings.tsv.

prufer names FOLDER... --select 1,2,3 --format json | python benchmarks/names/sample_findings.py
"""

import json
import random
import sys

for row in random.Random(0).sample(json.load(sys.stdin), 100):
    print(*(row[key] for key in ("path", "line", "rule", "type", "name")), sep="\t")
