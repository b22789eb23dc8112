"""The ways to sample and the kinds of model. Forms and verdicts read these without loading any library."""

from typing import Any, Literal, NamedTuple

from engine.text import Message, msg

Sampling = Literal["toe", "scarp", "centre", "random-1", "random-3", "random-5", "random-10", "grid"]
SAMPLINGS: dict[str, Message] = {
    "toe": msg("Lowest point (toe)"),
    "scarp": msg("Highest point (scarp)"),
    "centre": msg("Centre"),
    "random-1": msg("1 random point"),
    "random-3": msg("3 random points"),
    "random-5": msg("5 random points"),
    "random-10": msg("10 random points"),
    "grid": msg("15 m grid"),
}

LearnerName = Literal[
    "blend", "forest", "classic-forest", "logistic", "svm", "boosting", "network", "evidence", "ratio"
]


class Learner(NamedTuple):
    label: Message
    module: str
    options: tuple[str, ...]
    """Those of `Method` that it reads."""
    grid: dict[str, tuple[Any, ...]]
    """The values that tuning tries."""


_TREES = "trees", "mtry", "min_leaf"
_STRENGTHS = ("flexibility",), {"flexibility": (0.03, 0.1, 0.3, 1.0, 3.0, 10.0)}
_CLASSES = ("classes",), {"classes": (3, 5, 8, 12)}
_SMOOTH = _TREES, {"mtry": (2, 4, 8), "min_leaf": (2, 5, 10, 25)}
LEARNERS: dict[LearnerName, Learner] = {
    "blend": Learner(msg("Blend of ready-made and local"), "blend", *_SMOOTH),
    "forest": Learner(msg("Smooth random forest"), "forests", *_SMOOTH),
    "classic-forest": Learner(msg("Classic random forest"), "forests", _TREES, {"mtry": (2, 3, 4, 6, 8, 10)}),
    "logistic": Learner(msg("Logistic regression"), "logistic", *_STRENGTHS),
    "svm": Learner(msg("Support vector machine"), "svm", *_STRENGTHS),
    "boosting": Learner(
        msg("Gradient boosting"), "boosting", ("flexibility", "min_leaf"), {"flexibility": (0.3, 1.0, 3.0)}
    ),
    "network": Learner(msg("Neural network"), "network", ("flexibility",), {"flexibility": (0.3, 1.0, 3.0)}),
    "evidence": Learner(msg("Weights of evidence"), "bivariate", *_CLASSES),
    "ratio": Learner(msg("Frequency ratio"), "bivariate", *_CLASSES),
}
