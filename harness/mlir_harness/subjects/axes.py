"""The choices that multiply a program without changing what it computes."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from mlir_harness.ops import tensor
from mlir_harness.program.graph import Arguments, Node, Program, Value, substituted
from mlir_harness.program.leaves import constant_like
from mlir_harness.program.types import ValueType
from mlir_harness.subjects.subject import Options
from mlir_harness.subjects.transforms import TRANSFORMS

ENCODING = '"tag"'


@dataclass(frozen=True)
class Axes:
    constant: bool = False
    dynamic: bool = False
    encoded: bool = False
    canonicalize: bool = False
    optimised: bool = False
    transform: str = ""
    """A key of `TRANSFORMS`, whose passes take the place of the case's own."""

    def __str__(self) -> str:
        words = {
            "constant": "const",
            "canonicalize": "canon",
            "optimised": "O2",
            "transform": self.transform,
        }
        chosen = [words.get(name, name) for name, on in vars(self).items() if on]
        return "+".join(chosen) or "plain"

    def options(self, options: Options) -> Options:
        if self.transform:
            options = TRANSFORMS[self.transform].applied(options)
        passes = options.passes
        if self.canonicalize:
            passes = ",".join(dict.fromkeys(filter(None, ["canonicalize", passes])))
            passes += "" if passes.endswith("canonicalize") else ",canonicalize"
        return replace(options, passes=passes, opt_level=2 if self.optimised else options.opt_level)

    def program(self, program: Program) -> Program:
        # A region's types would have to change with those of its op.
        axes = Axes(self.constant) if program.has_regions else self
        return (
            _Rewrite(axes, program).result
            if axes.constant or axes.dynamic or axes.encoded
            else program
        )


PAIRWISE = (
    Axes(),
    Axes(dynamic=True, encoded=True, optimised=True),
    Axes(constant=True, encoded=True, canonicalize=True),
    Axes(constant=True, canonicalize=True, optimised=True),
    Axes(constant=True, dynamic=True),
    Axes(dynamic=True, canonicalize=True),
)
"""The fewest rows in which every two axes meet in all four ways."""

_UNDER_A_TRANSFORM = (Axes(), Axes(dynamic=True), Axes(encoded=True), Axes(constant=True))


def rows(*, light: bool = False, transforms: bool = False, thorough: bool = False) -> list[Axes]:
    if thorough:
        chosen = [
            Axes(a, b, c, d, e) for a, b, c, d, e in itertools.product((False, True), repeat=5)
        ]
    elif transforms:
        chosen = list(_UNDER_A_TRANSFORM)
    else:
        # Optimising loops of unknown length costs more than all the other rows together.
        chosen = [
            replace(row, optimised=False) if light and row.dynamic else row for row in PAIRWISE
        ]
    return [
        replace(row, transform=name)
        for name in (TRANSFORMS if transforms else [""])
        for row in chosen
    ]


class _Rewrite:
    def __init__(self, axes: Axes, program: Program) -> None:
        self._axes = axes
        self._first_use: dict[Value, Node] = {}
        for node in program.operations:
            for value in node.op.data(node.arguments):
                self._first_use.setdefault(value, node)
        self.result = program.rewritten(self._rewrite)

    def _rewrite(self, node: Node, arguments: Arguments) -> Sequence[Value]:
        if node.op.is_leaf:
            return [self._leaf(Value(node))]
        arguments = dict(arguments)
        # TOSA takes a static operand beside a dynamic one. The tensor dialect does not.
        mixes = node.op.name.startswith("tosa.") and any(
            x.type.dynamic for x in node.op.data(arguments)
        )
        lenient = mixes or node.op is tensor.cast
        for name, form in node.op.operand_forms.items():
            if form.is_data:
                arguments[name] = substituted(
                    arguments[name], lambda x: self._operand(x, node, lenient)
                )
        hidden = node.op.dynamic(node.arguments)
        types = tuple(node.op.declares(arguments, self._declared(v, hidden)) for v in node.values)
        return Node(node.op, arguments, node.results, types).values

    def _leaf(self, value: Value) -> Value:
        user = self._first_use.get(value)
        declared = self._declared(value, user.op.dynamic(user.arguments)) if user else value.type
        if self._axes.constant or not value.node.op.is_argument:
            return constant_like(value.reference, declared)
        return Value(replace(value.node, types=(declared,)))

    def _declared(self, value: Value, hidden: Collection[int]) -> ValueType:
        declared = value.type
        if declared.kind != "tensor":
            return declared
        if self._axes.dynamic:
            declared = declared.with_dynamic(value.shape, [*declared.dynamic, *hidden])
        if self._axes.encoded:
            declared = replace(declared, encoding=declared.encoding or ENCODING)
        return declared

    def _operand(self, value: Value, user: Node, lenient: bool) -> Value:
        if not self._axes.dynamic or value.type.kind != "tensor":
            return value
        wanted = value.type.with_dynamic(value.shape, user.op.dynamic(user.arguments))
        if value.type == wanted or (lenient and value.type.dynamic <= wanted.dynamic):
            return value
        return Value(Node(tensor.cast, {"x": value}, (value.reference,), (wanted,)))
