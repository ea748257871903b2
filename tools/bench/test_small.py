"""The first mix, as a user would write it."""

import pytest

from tools.bench.mixes import PROGRAMS, small_mix


@pytest.mark.parametrize("small", list(small_mix(PROGRAMS)))
def test_small(check, small):
    check(small.program())
