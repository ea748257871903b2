"""The search itself, on made-up histories."""

from hypothesis import given, settings
from hypothesis import strategies as st

from mlir_harness.bisection.observation import Observation
from mlir_harness.bisection.search import binary_search, try_all
from mlir_harness.judging.symptom import Symptom


def failing(kind, stage="running", executed=(0,), **more):
    return Observation(kind, "", failures=((0, Symptom(kind, stage, **more)),), executed=executed)


SEEN = {
    ".": Observation("pass", "", executed=(0,)),
    "?": Observation.untestable(""),
    "w": failing("wrong-result", places=(0, 1)),
    "o": failing("wrong-result", places=(7,)),
    "e": failing("encoding-dropped", "passes"),
    "c": failing("crash", "passes", ()),
    "i": failing("invalid-ir", "passes", ()),
}


def changes(search, history):
    result = search([str(n) for n in range(len(history))], lambda name: SEEN[history[int(name)]])
    return [(int(one.before), int(one.after), one.kind) for one in result.changes]


def test_trying_all_shows_every_change():
    assert changes(try_all, "w.?ww.") == [(0, 1, "fixed"), (1, 3, "broke"), (4, 5, "fixed")]


@settings(derandomize=True, database=None, max_examples=200)
@given(st.text(".?oce", max_size=20), st.text("w?oc", max_size=20), st.booleans())
def test_no_other_failure_is_taken_for_the_targets(before, after, is_fix):
    history = f".{before}{after}w"
    history = history[::-1] if is_fix else history
    old, new = ("w", ".e") if is_fix else (".e", "w")
    last = max(place for place, mark in enumerate(history) if mark in old)
    first = min(place for place, mark in enumerate(history) if mark in new)
    assert changes(binary_search, history) == [(last, first, "fixed" if is_fix else "broke")]


def test_an_abort_and_invalid_ir_are_one_failure():
    assert changes(binary_search, "....ccciiiii") == [(3, 4, "broke")]


def test_ends_that_cannot_be_tested_move_inwards():
    assert changes(binary_search, "??...ww??") == [(4, 5, "broke")]


def test_ends_that_agree_give_no_answer():
    assert changes(binary_search, "w....ww") == []
