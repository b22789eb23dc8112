"""A test in plain words, from its summary."""

from engine.modelling.credibility import is_inconclusive
from engine.project import Item, Project
from engine.steps.train.wording import Summary, baselines, doubt, score_text, skill


def verdict(summary: Summary) -> str:
    count = f"{summary['landslides']:,}"
    if "until" in summary:
        which = f"the {count} landslides after {summary['until']}, for a model trained up to then"
    else:
        which = f"the {count} landslides of '{summary['inventory']}', which the model had not seen"
    if is_inconclusive(summary):
        return (
            f"{doubt(summary)}This test settles nothing: the AUROC is {score_text(summary)} on {which}. They are too "
            "few, or too close together, to rule out luck."
        )
    return doubt(summary) + skill(summary, which)


def numbers(summary: Summary) -> list[tuple[str, str]]:
    found = [("AUROC on the test", score_text(summary))]
    if summary.get("auroc_spatial") is not None:
        found.append(("AUROC, spatial folds", f"{summary['auroc_spatial']:.2f}"))
    found += baselines(summary)
    if "until" in summary:
        found.append((f"Trained on, up to {summary['until']}", f"{summary['trained_on']:,} landslides"))
    return [
        *found,
        ("Tested on", f"{summary['landslides']:,} landslides"),
        ("Touching a known one", f"{summary['left_out']:,}, left out"),
    ]


def method(project: Project, item: Item) -> str:
    summary, count = item.summary, f"{item.summary['landslides']:,}"
    if "until" in summary:
        start = (
            f"The inventory '{summary['inventory']}' was split by its field {summary['date_field']}. A model was "
            f"trained anew on the {summary['trained_on']:,} landslides up to {summary['until']}, and scored on "
            f"{count} later ones."
        )
    else:
        start = f"The map '{summary['map']}' was scored on {count} landslides of '{summary['inventory']}'."
    return (
        f"{start} Those that touch a landslide known to the model ({summary['left_out']:,}) were left out. Each "
        f"counts once, through random points in its {'source' if summary['scored_on'] == 'source' else 'outline'}, "
        "against surveyed cells that no landslide touches. The interval comes from resampling regions."
    )
