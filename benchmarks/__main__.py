"""Every benchmark in turn, each in a process of its own, printed as the tables of docs/performance.md."""

import subprocess
import sys

from benchmarks.measure import ROOT

TOPICS = (
    "forest",
    "terrain",
    "pipeline",
    "separation",
    "detection",
    "inventory",
    "merging",
    "vector_stalls",
    "judgement",
    "reach",
    "movement",
    "units",
    "zoning",
    "site",
    "exports",
    "window",
    "features",
    "study",
)

if __name__ == "__main__":
    for topic in sys.argv[1:] or TOPICS:
        print(f"## {topic.capitalize()}\n", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{topic}"], cwd=ROOT, check=True)
