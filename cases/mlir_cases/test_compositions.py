"""Programs that set off upstream's folds of layout and tensor ops, and some that just miss them."""

import pytest

from mlir_cases.folds.compositions import COMPOSITIONS, FOLDS, OTHERS


@pytest.mark.parametrize("name", FOLDS)
def test_folds(check, name):
    op, make = FOLDS[name]
    check(make(), passes="canonicalize", folds=[op])


@pytest.mark.parametrize("name", OTHERS)
def test_canonicalized(check, name):
    check(OTHERS[name](), passes="canonicalize")


@pytest.mark.axes(light=True)
@pytest.mark.parametrize("name", COMPOSITIONS)
def test_lowered(check, name):
    check(COMPOSITIONS[name]())
