"""The limits of pairwise comparison (Saaty). Forms and verdicts read these without loading any library."""

RANDOM_INDEX = {3: 0.52, 4: 0.89, 5: 1.11, 6: 1.25, 7: 1.35, 8: 1.40, 9: 1.45, 10: 1.49}
"""The mean consistency index of random judgements, by the number of factors."""
MOST_COMPARED = max(RANDOM_INDEX)
MOST_INCONSISTENT = 0.1
STRONGEST = 9
SCALE = (*map(float, range(STRONGEST, 0, -1)), *(1 / times for times in range(2, STRONGEST + 1)))


def is_consistent(ratio: float) -> bool:
    """Judged to the three decimals that are shown."""
    return round(ratio, 3) <= MOST_INCONSISTENT
