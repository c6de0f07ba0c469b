"""The best few rows of each group."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from segkit_decoder.sentences import Longs, places_in_groups


def best_rows(groups: NDArray[np.integer], merit: NDArray[Any], limit: int) -> Longs:
    """Up to `limit` rows of each group, by group, then by falling merit; of equals, the first."""
    ranked = np.lexsort((-merit, groups))
    return ranked[places_in_groups(groups[ranked]) < limit]
