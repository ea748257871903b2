"""The programs of one round. Each generation builds on those that the passes treated unusually."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mlir_harness.execution.lowering import TOSA_TO_LINALG, default_passes
from mlir_harness.fuzzing.draft import Draft, Style
from mlir_harness.fuzzing.growth import begin_with_a_pair, grow
from mlir_harness.fuzzing.numbers import fed_again
from mlir_harness.fuzzing.pipelines import Pipelines
from mlir_harness.fuzzing.steering import Steering
from mlir_harness.judging.verdict import Verdict
from mlir_harness.known.ledger import Ledger
from mlir_harness.program.op import Op
from mlir_harness.subjects.subject import Options, Subject

MOST_OPS = 30
_LENGTHS = (*(1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 4) * 10, 5, 5, 5, 6, 6, 7, 8, 12, MOST_OPS)
_MOST_SCRIPTED = 4
"""Tiling and vectorising make each op very long."""
_MOST_FED_AGAIN = 3
_PIPELINES = 12
_PARENTS = 24
_NAMES_AND_SIZES = re.compile(
    r"%[\w#.-]+|(?<![\d\w])(?!1x)\d+(?:\.[\de+-]+)?|(?<=x)(?!1x)\d+|<\[.*\]>"
)


@dataclass(frozen=True)
class Aim:
    ops: Sequence[Op]
    passes: str | None = None
    """The user's, in place of random ones."""


class Breeder:
    def __init__(self, seed: str, aim: Aim, ledger: Ledger) -> None:
        self._rng, self._aim = random.Random(seed), aim
        self._pipelines, self._steering = Pipelines(ledger.toolchain.front), Steering(ledger)
        self._drafts: dict[Subject, tuple[Draft, Options]] = {}
        self._parents: list[tuple[Draft, Options]] = []
        self._seen: Counter[str] = Counter()

    def generation(self, count: int) -> list[Subject]:
        rng = self._rng
        pipelines = [self._options(lowers=number > 0) for number in range(_PIPELINES)]
        shares = [0, *(0.5 if one.script else 1 for one in pipelines[1:])]
        # The lowering drops encodings itself, which would hide what the passes on TOSA do.
        encoded_shares = [_PIPELINES / 2, *(1.2 if one.script else 0.7 for one in pipelines[1:])]
        self._drafts = {}
        for _ in range(count):
            if self._parents and rng.random() < 0.15:
                parent, options = rng.choice(self._parents)
                draft, more = replace(parent, values=list(parent.values)), rng.randint(1, 2)
            else:
                style = Style.random(rng)
                (options,) = rng.choices(pipelines, encoded_shares if style.encoded else shares)
                draft, more = Draft(rng, style, self._steering.under(options)), rng.choice(_LENGTHS)
            if subject := self._grown(draft, more, options):
                self._drafts[subject] = draft, options
        return list(self._drafts)

    def with_other_data(self, subjects: Sequence[Subject]) -> list[Subject]:
        """A compile costs ten times as much as a call with its reference."""
        return [
            replace(subject, program=program)
            for subject in subjects
            if subject.program and len(subject.program.operations) <= _MOST_FED_AGAIN
            for program in fed_again(subject.program, self._rng)
        ]

    def learn(self, verdicts: Sequence[Verdict]) -> None:
        """A line of the passes' output counts for more, the fewer programs have had its like."""
        lines = {
            verdict.subject: set(_NAMES_AND_SIZES.sub("", verdict.after).split("\n"))
            for verdict in verdicts
            if verdict.subject and verdict.kind == "pass"
        }
        for some in lines.values():
            self._seen.update(some)
        rarity = {
            subject: sum(self._seen[line] == 1 for line in some) / len(subject.op_names)
            for subject, some in lines.items()
        }
        best = sorted(rarity, key=rarity.__getitem__, reverse=True)[:_PARENTS]
        self._parents = [self._drafts[subject] for subject in best]

    def _options(self, lowers: bool) -> Options:
        if self._aim.passes is not None:
            return Options(self._aim.passes)
        return self._pipelines.random(self._rng, lowers)

    def _grown(self, draft: Draft, more: int, options: Options) -> Subject | None:
        most = _MOST_SCRIPTED if options.script else MOST_OPS
        if more > 1 and not draft.values and draft.chance(0.4):
            begin_with_a_pair(draft, self._aim.ops)
            more -= len(draft.values)
        for _ in range(more):
            before = len(draft.values)
            grow(draft, self._aim.ops)
            if before and len(draft.operations) > most:
                del draft.values[before:]
                break
        if not draft.values:
            return None
        program = draft.program()
        passes = options.passes
        if self._aim.passes is None:
            passes = passes.replace(TOSA_TO_LINALG, default_passes(program))
        # Optimising takes as long as all the rest. It does the most where it knows an operand.
        has_constant = any(one.op.is_leaf and not one.op.is_argument for one in program.nodes)
        is_short = len(program.operations) <= 3 and not options.script
        optimised = is_short and draft.chance(0.35 if has_constant else 0.1)
        return Subject(program, replace(options, passes=passes, opt_level=2 * optimised))
