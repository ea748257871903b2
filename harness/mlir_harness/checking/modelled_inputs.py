"""Inputs for a function that the reference knows. The reference says which are defined."""

import contextlib
from collections.abc import Callable, Sequence

from mlir_harness.checking.sizes import Shapes, broadcasting_shapes, likely_shapes
from mlir_harness.errors import Unsupported
from mlir_harness.ir.module import Function
from mlir_harness.program.types import ValueType
from mlir_harness.subjects import data
from mlir_harness.subjects.subject import Subject
from mlir_reference.dtypes import INDEX, Array
from mlir_reference.errors import IllegalProgram, InvalidInput

_MOST_WIDENED = 6
_MOST_FOR_SEVERAL_SETS = 1 << 18

Attempt = Callable[[Sequence[Array]], Subject]
"""Raises `InvalidInput` for inputs that are not defined."""


def modelled_subjects(function: Function, attempt: Attempt, seed: int) -> list[Subject]:
    """Typical data, edge values and broadcasts. If the reference lacks an op, there is just one."""
    search = _Search(function, attempt, seed)
    shapes, first = search.first()
    if first.program is None or not shapes or first.elements > _MOST_FOR_SEVERAL_SETS:
        return [first]
    others = [node for node in first.program.operations if not node.op.elementwise]
    more: list[tuple[Shapes, data.Maker]] = [(shapes, data.edges)]
    more += [(shapes, data.lowest)] * bool(others)
    # TOSA 1.0 broadcasts only in elementwise ops.
    if all(len(node.op.data(node.arguments)) < 2 for node in others):
        more += [(other, data.typical) for other in broadcasting_shapes(function, shapes)]
    subjects = [first]
    for other, maker in more:
        with contextlib.suppress(InvalidInput):
            subjects.append(search.widest(other, maker))
    # Where the reference declines these inputs, nothing vouches that they are defined.
    return [subject for subject in subjects if subject.program]


class _Search:
    def __init__(self, function: Function, attempt: Attempt, seed: int) -> None:
        self._function, self._attempt, self._seed = function, attempt, seed
        self._complaints: set[str] = set()

    def first(self) -> tuple[Shapes, Subject]:
        errors = []
        for shapes in likely_shapes(self._function):
            try:
                return shapes, self.widest(shapes, data.typical)
            except InvalidInput as error:
                errors.append(error)
        declared = self._function.parameter_types
        if not declared:
            raise errors[0]
        sized = any(one.dynamic or one.dtype is INDEX for one in declared)
        if sized and len(self._complaints) > 1:
            raise Unsupported(f"no generated sizes fit it, so give --inputs: {errors[0]}")
        raise InvalidInput(f"{errors[0]} (with every generated input; --inputs gives your own)")

    def widest(self, shapes: Shapes, wanted: data.Maker) -> Subject:
        """Narrows all arguments until they are defined, then widens each as far as it goes."""
        ladder = [wanted, *data.SAFER]
        level, subject = self._first_defined(shapes, ladder)
        makers = [ladder[level]] * len(shapes)
        for index in range(min(len(shapes), _MOST_WIDENED)):
            for wider in ladder[: min(level, 3)]:
                trial = [*makers[:index], wider, *makers[index + 1 :]]
                with contextlib.suppress(InvalidInput):
                    subject, makers = self._with(shapes, trial), trial
                    break
        return subject

    def _first_defined(self, shapes: Shapes, ladder: Sequence[data.Maker]) -> tuple[int, Subject]:
        # An argument may be a size or a zero point, so legality may depend on the data.
        integers = any(not one.dtype.is_float for one in self._function.parameter_types)
        data_matters = integers or (1,) in shapes
        errors = []
        for level, maker in enumerate(ladder):
            try:
                return level, self._with(shapes, [maker] * len(shapes))
            except InvalidInput as error:
                errors.append(error)
                self._complaints.add(str(error))
                if isinstance(error, IllegalProgram) and not data_matters:
                    break
        raise errors[0]

    def _with(self, shapes: Shapes, makers: Sequence[data.Maker]) -> Subject:
        parts = zip(makers, self._function.parameter_types, shapes, strict=True)
        return self._attempt(
            [
                data.made(_suited(maker, declared), declared.dtype, shape, self._seed, position)
                for position, (maker, declared, shape) in enumerate(parts)
            ]
        )


def _suited(maker: data.Maker, declared: ValueType) -> data.Maker:
    """An index is mostly a size or a place, so a large one only makes huge tensors."""
    return data.POSITIVE if declared.dtype is INDEX and maker not in data.SAFER else maker
