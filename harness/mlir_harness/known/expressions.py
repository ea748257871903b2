"""The expressions in entries: Python's syntax over numpy arrays, with nothing else in reach."""

import ast
import functools
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from simpleeval import DEFAULT_OPERATORS, EvalWithCompoundTypes

FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": np.abs,
    "all": np.all,
    "any": np.any,
    "argmax": np.argmax,
    "clip": np.clip,
    "floor": np.floor,
    "isfinite": np.isfinite,
    "isinf": np.isinf,
    "isnan": np.isnan,
    "len": len,
    "max": np.max,
    "min": np.min,
    "shape": np.shape,
    "signbit": np.signbit,
    "where": np.where,
}

_ATTRIBUTES = {"name", "bits", "min", "max", "is_float", "tiny", "epsilon"}

# simpleeval's own guards on these take an array for a long string or a single number.
_OPERATORS = DEFAULT_OPERATORS | {
    ast.Add: np.add,
    ast.Mult: np.multiply,
    ast.Pow: np.float_power,
    ast.Invert: np.logical_not,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
}


@functools.cache
def parsed(expression: str) -> ast.expr:
    """Raises `SyntaxError`. An array's methods can write files, so none is in reach."""
    tree = ast.parse(f"({expression})", mode="eval").body
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr not in _ATTRIBUTES:
            raise SyntaxError(f".{node.attr} is not allowed")
        if isinstance(node, ast.Call) and ast.unparse(node.func) not in FUNCTIONS:
            raise SyntaxError(f"{ast.unparse(node.func)} is not a function that it can call")
    return tree


def evaluate(expression: str, names: Mapping[str, Any]) -> Any:
    evaluator = EvalWithCompoundTypes(_OPERATORS, dict(FUNCTIONS), names)
    with np.errstate(all="ignore"):
        return evaluator.eval(expression, parsed(expression))
