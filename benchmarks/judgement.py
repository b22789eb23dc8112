"""The factor editor, the weighted overlay and a comparison of maps, on the synthetic landscape.

`python -m benchmarks.judgement [MILLION_CELLS]`
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.landscape import landscape
from benchmarks.measure import print_table, scarpline
from engine.project import Project
from engine.steps.overlay.scheme_file import scheme_text
from engine.steps.overlay.settings import OverlaySettings
from engine.workflow.kinds import CATEGORY

LIMITS = {
    "slope": (10, 20, 30, 40),
    "twi": (6, 8, 10),
    "stream_distance": (50, 200),
    "relief_medium": (50, 100),
}


def scheme(project: Project) -> OverlaySettings:
    ratings: list[dict[str, object]] = [
        {"factor": name, "from_": limit, "rating": rating}
        for name, limits in LIMITS.items()
        for rating, limit in enumerate((None, *limits))
    ]
    classes = CATEGORY.read(project["geology"]).classes
    ratings += [{"factor": "geology", "class_": label, "rating": code % 5} for code, label in classes.items()]
    weights = [{"factor": name, "weight": 1} for name in (*LIMITS, "geology")]
    return OverlaySettings.parse({"ratings": ratings, "weights": weights})


def main(millions: float = 13.9) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        project, shared = Path(scratch) / "project", Path(scratch) / "scheme.toml"
        landscape(millions).start_project(project, "geology")
        scarpline("run", project, "terrain")
        shared.write_text(scheme_text(scheme(Project.open(project, read_only=True))), "utf-8")
        costs = {
            "A factor's histogram and densities": scarpline("factor", project, "slope"),
            "Cut it into classes": scarpline(
                "run", project, "classify", "--factor", "slope", "--limits", 15, 30
            ),
            "An overlay of five factors": scarpline("run", project, "overlay", "--scheme", shared),
            "A model and its map": scarpline("run", project, "map"),
            "Compare the two maps": scarpline("run", project, "compare-maps"),
        }
    print_table(
        [f"{millions:g} million cells", "Time", "CPU time", "Memory"],
        (
            [name, f"{c.seconds:.1f} s", f"{c.cpu_seconds:.1f} s", f"{c.peak_gib:.2f} GiB"]
            for name, c in costs.items()
        ),
    )


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
