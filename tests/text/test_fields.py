from collections import defaultdict
from functools import partial
from itertools import count

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ngram.text.fields import Fields, Recalled

# Many of these agree in their first 16 bytes, or differ only in length.
words = st.builds(
    str.__add__, st.sampled_from(["", "x" * 7, "é" * 7]), st.text("ab\0\n", max_size=4)
)


@given(st.lists(st.lists(words, max_size=60), max_size=5))
def test_fields_are_numbered_as_a_dictionary_would(blocks):
    expected, asked = defaultdict(count().__next__), defaultdict(count().__next__)
    numbers = partial(Recalled().numbers, lambda new: np.array([asked[s] for s in new], np.int32))
    for block in blocks:
        fields = Fields.of(" ".join(block).encode())
        assert fields.strings() == list(filter(None, block))
        assert numbers(fields).tolist() == [expected[word] for word in block if word]
