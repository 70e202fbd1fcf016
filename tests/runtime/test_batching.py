import gevent
import pytest

from sergeant.errors import NotFoundError, UnavailableError
from sergeant.runtime.batching import Batcher


def run_batcher(process, items):
    """Submit `items` at once. Return their results, and the batches that `process` got."""
    batches, results = [], {}
    batcher = Batcher(lambda batch: batches.append(batch) or process(batch), max_size=3)
    for item in items:
        batcher.submit(item, lambda result, item=item: results.update({item: result}))
    gevent.idle()
    return [results[item] for item in items], batches


def test_waiting_items_share_a_call_up_to_the_maximum_size():
    assert run_batcher(lambda batch: [-item for item in batch], [1, 2, 3, 4]) == ([-1, -2, -3, -4], [[1, 2, 3], [4]])


def test_an_unexpected_error_fails_only_the_item_that_causes_it():
    results, _ = run_batcher(lambda batch: [6 // item for item in batch], [1, 0, 2])

    assert (results[0], type(results[1]), results[2]) == (6, ZeroDivisionError, 3)


def test_an_outage_fails_every_waiting_item_after_one_attempt():
    error = UnavailableError("Down.")

    def fail(batch):
        raise error

    assert run_batcher(fail, [1, 2, 3, 4, 5]) == ([error] * 5, [[1, 2, 3]])


def test_a_blocking_call_returns_its_result_or_raises_its_error():
    batcher = Batcher(lambda batch: [item or NotFoundError("None.") for item in batch], max_size=3)

    assert batcher.call(1) == 1
    with pytest.raises(NotFoundError):
        batcher.call(0)
