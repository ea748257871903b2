"""Each of upstream's folds keeps the results, where it fires and where it nearly does."""

import pytest

from mlir_cases.folds.catalogue import PATTERNS
from mlir_cases.folds.compositions import COMPOSITIONS


@pytest.mark.parametrize(
    ("make", "passes"),
    [
        pytest.param(make, pattern.passes, id=name)
        for pattern in PATTERNS
        for name, make in (pattern.fires | pattern.misses).items()
        if make is not COMPOSITIONS.get(name)
    ],
)
def test_fold(check, make, passes):
    check(make(), passes=passes)
