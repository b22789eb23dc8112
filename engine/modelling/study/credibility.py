"""When the best score of a study, or a published one, is not to be believed."""

from collections.abc import Sequence

from engine.modelling.credibility import Skill

CLEAR_FLATTERY = 0.02


def is_within_noise(one: float, other: float, noise: float) -> bool:
    return abs(one - other) <= noise


def is_luck_alone(skills: Sequence[Skill], noise: float) -> bool:
    """The best of many can clear chance by luck. Then the typical workflow does not, nor differ from it."""
    ranked = sorted(skills, key=lambda skill: skill.auroc)
    best, middle = ranked[-1], ranked[len(ranked) // 2]
    return best.is_guesswork or (middle.is_guesswork and is_within_noise(best.auroc, middle.auroc, noise))


def flatters(published: float, on_unseen_ground: float) -> bool:
    return published > on_unseen_ground + CLEAR_FLATTERY
