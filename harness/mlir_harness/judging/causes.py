"""Tells failures that are likely to share a cause from those that are not."""

import re

from mlir_harness.judging.symptom import Symptom
from mlir_harness.judging.verdict import Finding
from mlir_harness.program.graph import Node
from mlir_harness.subjects.subject import Subject
from mlir_reference.dtypes import DType

_PARTICULARS = re.compile(
    r"^\d+:\d+: |error: |'?(?:tensor|memref|vector)<.*|[(%].*|, has .*|#?-?\b\d+\b"
)
_TRANSFORM = re.compile(r"transform\.structured\.(?!match\b)(\w+)")
_LONGEST_GIST = 80


def cause_of(subject: Subject, fault: Finding, only: Node | None = None) -> str:
    """In words. Sizes, data and exact types are left out, since a bug shows in many."""
    if fault.known_bugs:
        return fault.known_bugs[0]
    nodes = subject.program.operations if subject.program else []
    nodes = [node for node in nodes if node.op.name != "tensor.cast"] or nodes
    nodes = [only] if only else nodes
    transforms = " and ".join(dict.fromkeys(_TRANSFORM.findall(subject.passes_and_script)))
    if fault.kind == "wrong-result":
        # A transform sees only what the ops are lowered to.
        names = [f"{_kind(one) if transforms else one.op.name} of {_types(one)}" for one in nodes]
        gist = Symptom.of(fault).mark
    else:
        # A fault in what a family of ops is lowered to is one fault. Folders are each op's own.
        named = Symptom.of(fault).mark
        shared = fault.kind == "encoding-dropped" or named.startswith(("linalg.", "tensor."))
        names = [_kind(node) if shared else node.op.name for node in nodes]
        gist = " ".join(_PARTICULARS.sub("", fault.detail.partition("\n")[0]).split())
    ops = ", ".join(dict.fromkeys(names or subject.op_names))
    where = f"{fault.kind} in {ops}" + (f" under {transforms}" if transforms else "")
    return where + (f": {gist[:_LONGEST_GIST].rstrip(' :,')}" if gist else "")


def _kind(node: Node) -> str:
    if node.op.elementwise and not node.op.name.endswith(("table", "rescale", "identity")):
        return "an elementwise op"
    return "a reduction" if node.op.name.startswith("tosa.reduce") else node.op.name


def _types(node: Node) -> str:
    kinds = dict.fromkeys(map(_family, (node.op.data_type(node), node.results[0].dtype)))
    return " to ".join(kinds)


def _family(dtype: DType) -> str:
    return "floats" if dtype.is_float else "booleans" if dtype.bits == 1 else "integers"
