"""Groups the statements that tell of one event."""

import numpy as np

from butfor_services.pair_finder.statements.features import Floats

ALIKE = 0.4
"""Two groups are merged if their statements are, on average, at least this likely to be one."""


def group_retellings(same: Floats) -> list[list[int]]:
    """Judging by the mean stops one doubtful pair from chaining two events together."""
    groups = [[statement] for statement in range(len(same))]
    means = same.copy()
    np.fill_diagonal(means, 0)
    while len(groups) > 1 and means.max() >= ALIKE:
        kept, merged = sorted(divmod(int(means.argmax()), len(groups)))
        sizes = [len(groups[kept]), len(groups[merged])]
        means[kept] = means[:, kept] = np.average(means[[kept, merged]], axis=0, weights=sizes)
        means[kept, kept] = 0
        means = np.delete(np.delete(means, merged, axis=0), merged, axis=1)
        groups[kept] += groups.pop(merged)
    return groups
