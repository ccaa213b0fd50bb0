import numpy as np
import pytest

from ngram.arrays import find, largest


@pytest.mark.parametrize("size", [0, 1, 2, 700, 50_000])
@pytest.mark.parametrize("wanted", [5, 600, 9000])
def test_find_equals_a_dictionary(size, wanted):
    random = np.random.default_rng(size)
    keys = random.integers(1, 4, size).cumsum()
    values = random.integers(0, 2 * size + 9, wanted)
    places = {key: place for place, key in enumerate(keys.tolist())}
    assert find(keys, values).tolist() == [places.get(value, -1) for value in values.tolist()]


@pytest.mark.parametrize("k", [1, 3, 200])
def test_largest_equals_a_stable_sort(k):
    values = np.random.default_rng(k).integers(0, 900, 5000).astype(float)
    assert largest(values, k).tolist() == (-values).argsort(kind="stable")[:k].tolist()
