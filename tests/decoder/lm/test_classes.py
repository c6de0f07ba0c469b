import math
from collections import Counter
from itertools import pairwise

import numpy as np

from segkit_decoder.lm.classes import cluster
from segkit_decoder.sentences import END, START, from_rows


def likelihood(rows, classes):
    lines = [[classes[word] for word in (START, *row, END)] for row in rows]
    pairs = Counter(pair for line in lines for pair in pairwise(line))
    sizes = Counter(one for line in lines for one in line)
    return sum(n * math.log(n) for n in pairs.values()) - 2 * sum(
        n * math.log(n) for n in sizes.values()
    )


def test_words_of_one_role_share_a_class_and_no_move_improves_it():
    random = np.random.default_rng(0)
    roles = [range(3, 6), range(6, 14), range(14, 19)]
    rows = [[int(random.choice(role)) for role in roles] for _ in range(300)]
    classes = cluster(from_rows(rows), 19, 3).tolist()
    assert sorted({classes[word] for word in role}.pop() for role in roles) == [3, 4, 5]
    assert all(len({classes[word] for word in role}) == 1 for role in roles)
    best = likelihood(rows, classes)
    for word in range(3, 19):
        for other in (3, 4, 5):
            assert likelihood(rows, [*classes[:word], other, *classes[word + 1 :]]) <= best
