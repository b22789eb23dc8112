"""When a score is not to be believed. Verdicts, the map sheet and the report all ask here."""

from collections.abc import Mapping
from typing import Any

WORTHLESS = 0.56
"""However many landslides make such a score certain, no decision can rest on it."""
CHANCE_NOISE = 0.01
"""The standard error with which chance itself is measured."""
POOR, WEAK = 0.6, 0.7
"""Scores below these are called so."""
REGIONAL_GAIN = PROMISING = 0.1


def chance_of(summary: Mapping[str, Any]) -> float:
    """What the same outlines score when dropped at random."""
    return summary.get("auroc_chance", 0.5)


def is_guesswork(summary: Mapping[str, Any]) -> bool:
    return summary["auroc_low"] <= chance_of(summary) + CHANCE_NOISE or summary["auroc"] <= WORTHLESS


def is_only_regional(summary: Mapping[str, Any]) -> bool:
    """The score comes from knowing which regions have many landslides, and not where in them."""
    within = summary.get("auroc_mean_of_folds", summary["auroc"])
    return within < POOR and summary["auroc"] >= within + REGIONAL_GAIN


def needs_warning(summary: Mapping[str, Any]) -> bool:
    """The bare score would mislead."""
    return is_guesswork(summary) or is_only_regional(summary) or bool(summary.get("suspect_factors"))


def is_weak(summary: Mapping[str, Any]) -> bool:
    return round(summary["auroc"], 2) < WEAK


def is_inconclusive(test: Mapping[str, Any]) -> bool:
    """A fair score on too few landslides to rule out luck is no evidence against a map."""
    return is_guesswork(test) and test["auroc"] >= chance_of(test) + PROMISING and test["auroc_high"] >= WEAK


def has_failed(test: Mapping[str, Any]) -> bool:
    return is_guesswork(test) and not is_inconclusive(test)
