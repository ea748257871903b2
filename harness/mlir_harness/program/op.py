"""The entry that describes one op. The entries themselves are in `mlir_harness.ops`."""

import inspect
import itertools
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from mlir_harness.program.forms import Form, Operand, Operands
from mlir_harness.program.graph import Arguments, Node, Value, substituted, values_in
from mlir_harness.program.types import ValueType
from mlir_reference.dtypes import DType
from mlir_reference.errors import IllegalProgram, InvalidInput, NotModelled
from mlir_reference.tensor import Tensor

Spelling = tuple[Form, ...]
TypePairs = tuple[tuple[DType, DType], ...]


def outer_dimensions(_: Arguments) -> Collection[int]:
    return (0, -1)


def first_dimension(_: Arguments) -> Collection[int]:
    return (0,)


def no_dimensions(_: Arguments) -> Collection[int]:
    return ()


def as_given(_: Arguments, declared: ValueType) -> ValueType:
    return declared


@dataclass(frozen=True, eq=False)
class Op:
    name: str
    kernel: Callable[..., Tensor | tuple[Tensor, ...]]
    """The reference, which also holds the op's accuracy and preconditions."""
    parts: Sequence[Form | Sequence[Form]]
    """How the kernel's parameters appear in IR, operands in order. A sequence holds the ways in
    which releases have spelled one part, newest first."""
    types: TypePairs = ()
    """The legal pairs of data type and result type. Empty if any will do."""
    example: Mapping[str, Any] = field(default_factory=dict)
    """Arguments of a small instance, for probing. An operand is given as its shape."""
    dynamic: Callable[[Arguments], Collection[int]] = outer_dimensions
    """The dimensions of the data that the `dynamic` axis hides."""
    declares: Callable[[Arguments, ValueType], ValueType] = as_given
    """Amends a result's type where MLIR ties it to the operands."""
    rounds: bool = False
    """Whether a float result has an error bound, as opposed to being exact."""
    elementwise: bool = False
    """Each element of the result comes from the same place in the operands, after broadcasting."""
    result_kind: Literal["tensor", "scalar", "shape"] = "tensor"
    role: Literal["operation", "argument", "constant"] = "operation"

    @property
    def is_argument(self) -> bool:
        return self.role == "argument"

    @property
    def is_leaf(self) -> bool:
        return self.role != "operation"

    @cached_property
    def spellings(self) -> list[Spelling]:
        choices = [part if isinstance(part, Sequence) else [part] for part in self.parts]
        return list(itertools.product(*choices))

    @cached_property
    def operand_forms(self) -> dict[str, Operand | Operands]:
        """The parameters that the kernel takes as tensors. It takes the others as numbers."""
        forms = self.spellings[0]
        return {form.name: form for form in forms if isinstance(form, Operand | Operands)}

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.kernel)

    @cached_property
    def defaults(self) -> dict[str, Any]:
        parameters = self.signature.parameters.values()
        return {p.name: p.default for p in parameters if p.default is not p.empty}

    def data(self, arguments: Arguments) -> list[Value]:
        """The operands that hold the op's data, as opposed to its tables and indices."""
        names = [name for name, form in self.operand_forms.items() if form.is_data]
        return list(values_in(arguments[name] for name in names))

    def data_type(self, node: Node) -> DType:
        """The type by which the op's legal types are listed. A condition does not count."""
        data = list(values_in([node.arguments.get("x")])) or self.data(node.arguments)
        return data[0].dtype if data else node.results[0].dtype

    def _bound(self, positional: Sequence[Any], named: Mapping[str, Any]) -> dict[str, Any]:
        try:
            return self.signature.bind(*positional, **named).arguments
        except TypeError as error:
            raise IllegalProgram(f"{self.name}: {error}") from None

    def __call__(self, *positional: Any, **named: Any) -> Any:
        """Adds the op to a program. It gives a `Value`, or a tuple if there are several."""
        given = self._bound(positional, named)
        arguments = {name: _frozen(item) for name, item in given.items()}
        for name in self.operand_forms:
            items = arguments[name] if isinstance(arguments[name], tuple) else [arguments[name]]
            if not all(isinstance(item, Value) for item in items):
                raise IllegalProgram(
                    f"{self.name}: {name} must be made by argument(), constant() or another op"
                )
        node = self.node(arguments)
        pair = (self.data_type(node), node.results[0].dtype)
        if self.types and pair not in self.types:
            legal = ", ".join(f"{data} -> {result}" for data, result in self.types)
            raise IllegalProgram(
                f"{self.name}: {pair[0]} -> {pair[1]} is not legal; the legal types are {legal}"
            )
        return node.values[0] if len(node.results) == 1 else node.values

    def node(self, arguments: Arguments, types: Sequence[ValueType] | None = None) -> Node:
        """Runs the reference. Unlike a call, this takes every type that the kernel can compute."""
        arguments = {**self.defaults, **arguments}
        results = self.evaluate(arguments)
        if types is None:
            data = self.data(arguments)
            kind = self.result_kind
            encoding = data[0].type.encoding if data and kind == "tensor" else None
            plain = (ValueType(result.dtype, result.shape, encoding, kind) for result in results)
            types = [self.declares(arguments, declared) for declared in plain]
        for result, declared in zip(results, types, strict=True):
            if result.dtype != declared.dtype:
                raise NotModelled(f"{self.name} with a result of {declared.dtype}")
            if not declared.fits(result.shape):
                raise IllegalProgram(
                    f"{self.name}: the result has shape {list(result.shape)}, "
                    f"but is declared as {declared}"
                )
        return Node(self, arguments, results, tuple(types))

    def evaluate(self, arguments: Arguments) -> tuple[Tensor, ...]:
        try:
            results = self.kernel(**self.kernel_arguments(arguments))
        except InvalidInput as error:
            raise type(error)(f"{self.name}: {error}") from None
        return results if isinstance(results, tuple) else (results,)

    def kernel_arguments(self, arguments: Arguments) -> dict[str, Any]:
        return {
            name: substituted(item, _tensor if name in self.operand_forms else _numbers)
            for name, item in arguments.items()
        }

    def __repr__(self) -> str:
        return self.name


def _tensor(value: Value) -> Tensor:
    return value.reference


def _numbers(value: Value) -> Any:
    if not value.reference.is_exact:
        raise NotModelled("an attribute or index that is computed inexactly")
    numbers = value.reference.value.ravel().tolist()
    return numbers[0] if len(numbers) == 1 and value.type.kind != "shape" else tuple(numbers)


def _frozen(item: Any) -> Any:
    if isinstance(item, np.ndarray | np.generic):
        item = item.tolist()
    return tuple(map(_frozen, item)) if isinstance(item, list | tuple | range) else item
