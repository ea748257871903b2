"""Which of a file's functions the user's arrays are for."""

from collections.abc import Sequence

from mlir_harness.checking.files import File
from mlir_harness.errors import Unsupported
from mlir_harness.ir.build import FUNCTION
from mlir_harness.ir.module import Function
from mlir_harness.subjects.arrays import fitted
from mlir_reference.errors import InvalidInput


def takers_of_arrays(file: File, functions: Sequence[Function]) -> Sequence[Function]:
    """The only function, else `@main`, else those that they fit. Raises `InvalidInput`."""
    if file.inputs is None and file.expected is None:
        return []
    mains = [function for function in functions if function.name == FUNCTION]
    if len(functions) <= 1 or len(mains) == 1:
        return mains or functions
    fitting = [function for function in functions if _fits(file, function)]
    if fitting[1:] and file.expected is not None:
        names = ", ".join(f"@{function.name}" for function in fitting)
        raise InvalidInput(f"the arrays fit each of {names}; choose one with --function")
    # With no fit, each function says how its signature differs.
    return fitting or functions


def _fits(file: File, function: Function) -> bool:
    try:
        fitted(file.inputs or [], function.parameter_types, "inputs")
        if file.expected is not None:
            fitted(file.expected, function.result_types, "expected arrays")
    except (InvalidInput, Unsupported):
        return False
    return True
