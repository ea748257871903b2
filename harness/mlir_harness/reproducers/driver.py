"""A `@main` that calls the failing function and counts how many of its known faults show.

It needs no runner library: the runner prints the number that `@main` returns.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from mlir_harness.judging.verdict import Comparison
from mlir_harness.program.forms import number_text
from mlir_harness.program.types import ValueType
from mlir_harness.subjects.subject import Subject
from mlir_reference.dtypes import Array, DType
from mlir_reference.tensor import Tensor

_MOST_CHECKED = 4


def driver(subject: Subject, callee: str, comparison: Comparison | None) -> str:
    lines = list(_call(subject, callee))
    lines.append("%wrong0 = arith.constant 0 : i32")
    checks = list(_checks(subject, comparison)) if comparison else []
    for number, check in enumerate(checks):
        lines += [line.replace("%_", f"%check{number}_") for line in check]
        lines.append(f"%count{number} = arith.extui %check{number}_bad : i1 to i32")
        lines.append(f"%wrong{number + 1} = arith.addi %wrong{number}, %count{number} : i32")
    body = "".join(f"  {line}\n" for line in [*lines, f"return %wrong{len(checks)} : i32"])
    return f"// Returns the number of checks that fail.\nfunc.func @main() -> i32 {{\n{body}}}"


def _call(subject: Subject, callee: str) -> Iterator[str]:
    parameters, results = subject.parameter_types, subject.result_types
    for place, (array, declared) in enumerate(zip(subject.inputs, parameters, strict=True)):
        yield from _input(f"%in{place}", array, declared)
    names = ", ".join(f"%in{place}" for place in range(len(parameters)))
    outputs = ", ".join(f"%out{place}" for place in range(len(results)))
    types = " -> ".join(f"({', '.join(map(str, some))})" for some in (parameters, results))
    yield f"{outputs}{' = ' * bool(outputs)}func.call @{callee}({names}) : {types}"


def _input(name: str, array: Array, declared: ValueType) -> Iterator[str]:
    dtype = declared.dtype
    if declared.kind == "scalar":
        yield f"{name} = {_constant(array.item(), dtype)}"
        return
    static = ValueType(dtype, array.shape, declared.encoding, declared.kind)
    first = name if static == declared else f"{name}_static"
    if declared.kind == "tensor":
        contents = _nested(array, dtype) if array.size else ""
        yield f"{first} = arith.constant dense<{contents}> : {static}"
    else:
        yield f"{first} = memref.alloc() : {static}"
        for flat, index in enumerate(np.ndindex(array.shape)):
            element = f"{name}_{flat}"
            yield from _indices(f"{element}_", index)
            yield f"{element} = {_constant(array[index].item(), dtype)}"
            yield f"memref.store {element}, {first}[{_names(f'{element}_', index)}] : {static}"
    if first != name:
        yield f"{name} = {declared.kind}.cast {first} : {static} to {declared}"


def _checks(subject: Subject, comparison: Comparison) -> Iterator[list[str]]:
    """Each is some lines that define `%_bad`."""
    for place, (declared, wanted) in enumerate(
        zip(subject.result_types, comparison.allowed, strict=True)
    ):
        name = f"%out{place}"
        shapes = [run.shapes[place] for run in comparison.runs if run.shapes[place] != wanted.shape]
        if shapes:
            yield from (_size_check(name, declared, *pair) for pair in enumerate(wanted.shape))
            continue
        yield from _value_checks(
            name, declared, wanted, [run.results[place] for run in comparison.runs]
        )
    for place, wanted in comparison.buffers.items():
        left = [run.arguments[place] for run in comparison.runs]
        yield from _value_checks(f"%in{place}", subject.parameter_types[place], wanted, left)


def _value_checks(
    name: str, declared: ValueType, wanted: Tensor, got: Sequence[Array]
) -> Iterator[list[str]]:
    wrong = np.any([~wanted.admits(array) for array in got], axis=0)
    for index in np.argwhere(wrong)[:_MOST_CHECKED].tolist():
        yield [*_element(name, declared, index), *_comparison(wanted, tuple(index))]


def _size_check(name: str, declared: ValueType, axis: int, size: int) -> list[str]:
    return [
        f"%_axis = arith.constant {axis} : index",
        f"%_got = {declared.kind}.dim {name}, %_axis : {declared}",
        f"%_expected = arith.constant {size} : index",
        "%_bad = arith.cmpi ne, %_got, %_expected : index",
    ]


def _element(name: str, declared: ValueType, index: Sequence[int]) -> list[str]:
    if declared.kind == "scalar":
        return [
            "%_true = arith.constant true",
            f"%_got = arith.select %_true, {name}, {name} : {declared}",
        ]
    read = "tensor.extract" if declared.kind == "tensor" else "memref.load"
    return [*_indices("%_i", index), f"%_got = {read} {name}[{_names('%_i', index)}] : {declared}"]


def _comparison(wanted: Tensor, index: tuple[int, ...]) -> list[str]:
    dtype, low, high = wanted.dtype, wanted.low[index].item(), wanted.high[index].item()
    if dtype.is_float and np.isnan(low):
        return [f"%_bad = arith.cmpf ord, %_got, %_got : {dtype}"]
    if not wanted.inexact[index]:
        expected = f"%_expected = {_constant(low, dtype)}"
        if not dtype.is_float:
            return [expected, f"%_bad = arith.cmpi ne, %_got, %_expected : {dtype}"]
        # The bits, since the sign of a zero counts.
        bits = f"i{dtype.bits}"
        casts = [
            f"%_{n}_bits = arith.bitcast %_{n} : {dtype} to {bits}" for n in ("got", "expected")
        ]
        return [expected, *casts, f"%_bad = arith.cmpi ne, %_got_bits, %_expected_bits : {bits}"]
    compare, order = (
        ("cmpf", "o" if wanted.may_be_nan[index] else "u") if dtype.is_float else ("cmpi", "s")
    )
    return [
        f"%_low = {_constant(low, dtype)}",
        f"%_high = {_constant(high, dtype)}",
        f"%_below = arith.{compare} {order}lt, %_got, %_low : {dtype}",
        f"%_above = arith.{compare} {order}gt, %_got, %_high : {dtype}",
        "%_bad = arith.ori %_below, %_above : i1",
    ]


def _indices(prefix: str, index: Sequence[int]) -> list[str]:
    return [f"{prefix}{axis} = arith.constant {at} : index" for axis, at in enumerate(index)]


def _names(prefix: str, index: Sequence[int]) -> str:
    return ", ".join(f"{prefix}{axis}" for axis in range(len(index)))


def _constant(number: float, dtype: DType) -> str:
    return f"arith.constant {_literal(number, dtype)}" + ("" if dtype.bits == 1 else f" : {dtype}")


def _literal(number: float, dtype: DType) -> str:
    if dtype.bits == 1:
        return "true" if number else "false"
    if dtype.is_float and np.isfinite(number):
        shortest = np.float64(number) if dtype.bits > 32 else np.float32(number)
        mantissa, e, exponent = str(shortest).partition("e")
        return f"{mantissa}{'' if '.' in mantissa else '.0'}{e}{exponent}"
    return number_text(number, dtype).partition(" ")[0]


def _nested(array: Array, dtype: DType) -> str:
    if array.ndim == 0:
        return _literal(array.item(), dtype)
    return f"[{', '.join(_nested(np.asarray(row), dtype) for row in array)}]"
