"""From a DEM to a validated map. `python -m benchmarks.pipeline [peer] [huge] [learners]`; the first by default."""

import sys
import tempfile
from pathlib import Path

from benchmarks.landscape import landscape
from benchmarks.measure import Cost, print_table, scarpline
from benchmarks.pipeline_peer import run_peer
from engine.modelling.options import LEARNERS
from engine.project import Project
from engine.training.saved import load_model

THREADS = 2
STEPS = "terrain", "separate", "train", "map", "reach", "zoning"
USUAL, HUGE = (13.9, 743), (140, 100_000)


def whole_job(folder: Path, millions: float, landslides: int, *, by_step: bool = False) -> dict[str, Cost]:
    costs = {"imports": total(landscape(millions, landslides).start_project(folder, threads=THREADS))}
    for step in STEPS if by_step else ("map",):
        costs[step] = scarpline("run", folder, step, threads=THREADS)
    return costs


def total(costs: list[Cost]) -> Cost:
    seconds, cpu_seconds = sum(c.seconds for c in costs), sum(c.cpu_seconds for c in costs)
    return Cost(seconds, cpu_seconds, max(cost.peak_gib for cost in costs))


def bytes_a_cell(folder: Path) -> float:
    size = sum(path.stat().st_size for path in folder.rglob("*"))
    return size / Project.open(folder, read_only=True).grid.size


def against_the_peer(scratch: Path) -> None:
    # A short job feels a busy moment more than the peer's minutes do, so ours is the median of three.
    runs = [total(list(whole_job(scratch / name, *USUAL).values())) for name in ("first", "second", "third")]
    ours = sorted(runs, key=lambda run: run.seconds)[1]
    project = Project.open(scratch / "third", read_only=True)
    saved = load_model(project, project["model"])
    cells = project.grid.cells(saved.samples.points.x, saved.samples.points.y)
    parts, auroc = run_peer(landscape(*USUAL), saved, cells, scratch, THREADS)
    everything = sum(parts.values())
    values_only = everything - parts["spread"] - parts["applicability"]
    print_table(
        ["", "Seconds", "Against Scarpline", "AUROC"],
        [
            [
                f"Scarpline, in {ours.peak_gib:.1f} GiB and {bytes_a_cell(project.folder):.1f} bytes a cell",
                f"{ours.seconds:.1f}",
                "",
                f"{project['model'].facts['auroc']:.2f}",
            ],
            *(
                [
                    f"SAGA and scikit-learn, {what}",
                    f"{seconds:.0f}",
                    f"{seconds / ours.seconds:.1f}×",
                    f"{auroc:.2f}",
                ]
                for what, seconds in (
                    ("values only", values_only),
                    ("with spread and applicability", everything),
                )
            ),
        ],
    )
    print_table(list(parts), [[f"{seconds:.0f} s" for seconds in parts.values()]])


def growth(scratch: Path) -> None:
    def row(millions: float, landslides: int) -> list[str]:
        costs = whole_job(scratch / str(landslides), millions, landslides, by_step=True)
        cells = [
            f"{cost.seconds:.1f} s, {cost.peak_gib:.1f} GiB"
            for cost in (*costs.values(), total([*costs.values()]))
        ]
        return [
            f"{millions:g} million, {landslides:,}",
            *cells,
            f"{bytes_a_cell(scratch / str(landslides)):.1f}",
        ]

    header = ["Cells, landslides", "Imports", *(f"`{step}`" for step in STEPS), "All", "Bytes a cell"]
    print_table(header, (row(*size) for size in (USUAL, HUGE)))


def learners(scratch: Path) -> None:
    whole_job(project := scratch / "learners", *USUAL)

    def row(name: str) -> list[str]:
        steps = ("train", "--learner", name, "--force"), ("map",)
        return [
            LEARNERS[name].label,
            *(f"{scarpline('run', project, *s, threads=THREADS).seconds:.1f} s" for s in steps),
        ]

    print_table(["Model", "`train`", "`map`"], map(row, LEARNERS))


def main(parts: tuple[str, ...] = ("peer",)) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        whole_job(Path(scratch) / "compiles the kernels", 0.1, 60)
        for part in parts:
            {"peer": against_the_peer, "huge": growth, "learners": learners}[part](Path(scratch))


if __name__ == "__main__":
    main(tuple(sys.argv[1:]) or ("peer",))
