"""TOSA's ops that run other graphs."""

from collections.abc import Callable, Sequence

from mlir_reference.dtypes import I1
from mlir_reference.errors import NotModelled, legal
from mlir_reference.tensor import Tensor

Graph = Callable[[Sequence[Tensor]], tuple[Tensor, ...]]

MOST_ITERATIONS = 1000


def cond_if(
    condition: Tensor, inputs: Sequence[Tensor], then: Graph, otherwise: Graph
) -> tuple[Tensor, ...]:
    """The results of `then` on the inputs if the condition holds, and else those of `otherwise`."""
    if _is_settled(condition):
        return (then if condition.item() else otherwise)(inputs)
    pairs = list(zip(then(inputs), otherwise(inputs), strict=True))
    if any(one.shape != other.shape for one, other in pairs):
        raise NotModelled("branches of different shapes under a condition that may go either way")
    return tuple(a.union(b) if condition.item() else b.union(a) for a, b in pairs)


def while_loop(inputs: Sequence[Tensor], condition: Graph, body: Graph) -> tuple[Tensor, ...]:
    """The inputs, replaced by the body's results for as long as the condition holds for them."""
    carried = tuple(inputs)
    for _ in range(MOST_ITERATIONS):
        (goes_on,) = condition(carried)
        if not _is_settled(goes_on):
            raise NotModelled("a loop whose condition may go either way")
        if not goes_on.item():
            return carried
        results = body(carried)
        same = [one.dtype for one in results] == [one.dtype for one in carried]
        legal(same, "the body must give one value of the same type for each input")
        carried = results
    raise NotModelled(f"a loop of more than {MOST_ITERATIONS} iterations")


def _is_settled(condition: Tensor) -> bool:
    legal(condition.dtype is I1 and condition.value.size == 1, "a condition must be a single i1")
    return condition.is_exact
