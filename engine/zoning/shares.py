"""Shares that add up."""

import math
from collections.abc import Sequence


def whole_percentages(amounts: Sequence[float]) -> list[int]:
    """They add up to 100, by the largest remainders, so that a legend and the text beside it agree."""
    exact = [100 * amount / (sum(amounts) or 1) for amount in amounts]
    whole = [math.floor(value) for value in exact]
    for index in sorted(range(len(exact)), key=lambda n: whole[n] - exact[n])[
        : round(sum(exact)) - sum(whole)
    ]:
        whole[index] += 1
    return whole
