"""Narrows many failures at once, far enough to tell which of them are already on record."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from mlir_harness.execution.lowering import TOSA_TO_LINALG
from mlir_harness.known.ledger import Ledger
from mlir_harness.program.graph import Program
from mlir_harness.reduction import programs
from mlir_harness.reduction.culprit import with_only, with_options
from mlir_harness.reduction.pipelines import Pass, split
from mlir_harness.reduction.trials import Failing, Trials
from mlir_harness.subjects.subject import Subject

LOWERING = split(TOSA_TO_LINALG)


def narrowed(leads: Sequence[Failing], ledger: Ledger) -> list[Failing]:
    """Each step is one batch for all of them. The results are leads too, and not confirmed."""
    best, trials = list(leads), [Trials(ledger, lead.fault) for lead in leads]
    for step, effort in itertools.product(_STEPS, dict.fromkeys(one.effort for one in trials)):
        places = [place for place, one in enumerate(trials) if one.effort == effort]
        offers = {place: list(step(best[place].subject)) for place in places}
        verdicts = iter(ledger.judge([*itertools.chain(*offers.values())], effort, wait=False))
        for place, offered in offers.items():
            failing = [trials[place].same(next(verdicts)) for _ in offered]
            best[place] = next(filter(None, failing), best[place])
    return best


def chosen_passes(subject: Subject) -> list[Pass]:
    return [one for one in split(subject.options.passes) if one not in LOWERING]


def _fewer_passes(subject: Subject) -> Iterator[Subject]:
    passes, chosen = split(subject.options.passes), chosen_passes(subject)
    subsets = [[], *([one] for one in chosen)]
    kept = [[one for one in passes if one in LOWERING or one in some] for some in subsets]
    for some in kept:
        if some != passes or subject.options.opt_level:
            yield with_options(with_only(some, subject), opt_level=0)


def _smaller(
    make: Callable[[Program], Iterable[Program | None]], subject: Subject
) -> list[Subject]:
    assert subject.program
    size = programs.size(subject.program)
    sizes = {one: programs.size(one) for one in make(subject.program) if one and one.operations}
    smaller = sorted((one for one in sizes if sizes[one] < size), key=sizes.__getitem__)
    return [replace(subject, program=one) for one in smaller]


_STEPS: list[Callable[[Subject], Iterable[Subject]]] = [
    _fewer_passes,
    functools.partial(_smaller, lambda program: programs.isolate_ops(program, [1])),
    functools.partial(_smaller, lambda program: programs.isolate_ops(program, [2])),
    functools.partial(_smaller, lambda program: itertools.islice(programs.plain_types(program), 2)),
]
