import numpy as np
import pytest

from segkit_decoder.resources import Resources
from segkit_decoder.runs import Run, Shelf, SortedRuns

RECORD = np.dtype([("bucket", np.int16), ("value", np.float64)])


@pytest.mark.parametrize("spare", [0, 900, 10**9])
def test_each_bucket_comes_back_whole_and_in_order(tmp_path, spare):
    random, resources = np.random.default_rng(0), Resources(2, spare, tmp_path)
    records = np.zeros(300, RECORD)
    records["bucket"], records["value"] = random.choice([0, 1, 2, 4], 300), random.random(300)
    with SortedRuns(RECORD, resources) as runs:
        for shard in np.split(records, [0, 50, 50, 170]):
            runs.add(Run.sorted(shard, shard["bucket"], 5))
        found = [bucket.tolist() for bucket in runs.buckets()]
    assert found == [records[records["bucket"] == bucket].tolist() for bucket in range(5)]
    assert resources.spare_bytes == spare


def test_arrays_without_spare_memory_wait_in_files_that_have_no_name(tmp_path):
    resources, matrix = Resources(1, 0, tmp_path), np.arange(12.0).reshape(3, 4)
    with Shelf(resources) as shelf:
        first, second = shelf.put_all([matrix, matrix.T])
        assert shelf.get(first) is not matrix
        assert (shelf.get(first) == matrix).all() and (shelf.get(second) == matrix.T).all()
        assert not list(tmp_path.iterdir())
    parked = resources.parked(matrix)
    assert (parked == matrix).all() and not parked.flags.owndata


def test_tasks_are_not_taken_far_ahead_of_their_results():
    taken = []

    def items():
        for item in range(50):
            taken.append(item)
            yield item

    for item, result in enumerate(Resources(3).map(pow, 2, items())):
        assert result == 2**item
        assert len(taken) <= item + 4
