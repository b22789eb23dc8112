"""The layers and notices of the study of 24 workflows."""

from engine.text.messages import phrase

SAMPLINGS = {
    "toe": phrase("study.toe", "Lowest point (toe)"),
    "scarp": phrase("study.scarp", "Highest point (scarp)"),
    "centre": phrase("study.centre", "Centre"),
    "random-1": phrase("study.random-1", "1 random point"),
    "random-3": phrase("study.random-3", "3 random points"),
    "random-5": phrase("study.random-5", "5 random points"),
    "random-10": phrase("study.random-10", "10 random points"),
    "grid": phrase("study.grid", "15 m grid"),
}
WORKFLOW_TITLES = {
    "random-tuning": phrase("study.random-tuning", "{sampling}; random folds, tuning"),
    "spatial-tuning": phrase("study.spatial-tuning", "{sampling}; spatial folds, tuning"),
    "spatial-selection": phrase("study.spatial-selection", "{sampling}; spatial folds, selection"),
}
CLASS_RANGE = phrase("study.class", "{low:.1f} to {high:.1f}")

THINNED = phrase(
    "study.thinned",
    "This sampling was thinned evenly to {points:,} points: {samplings}.",
    "These samplings were thinned evenly to {points:,} points: {samplings}.",
)
ONLY_POINTS = phrase(
    "study.only-points", "The inventory has only points, so all eight samplings are the same."
)
SCORES_LOWER = phrase(
    "study.scores-lower",
    "Your model scores {model:.2f} on regions kept aside, and this workflow {workflow:.2f}. The study's "
    "forests are those of the published paper, not the default model.",
)
FROM_SOURCES_TO_WHOLE = phrase(
    "study.sources-to-whole",
    "Your model was trained on sources. This workflow is trained on whole landslides, which include the "
    "runout. Their scores cannot be compared.",
)
FROM_WHOLE_TO_SOURCES = phrase(
    "study.whole-to-sources",
    "Your model was trained on whole landslides. This workflow is trained on sources. Their scores cannot "
    "be compared.",
)
