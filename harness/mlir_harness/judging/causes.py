"""Tells failures that are likely to share a cause from those that are not."""

import re
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Cause:
    """Sizes, data and exact types are left out, since a bug shows in many."""

    kind: str
    ops: tuple[str, ...]
    transforms: tuple[str, ...]
    gist: str

    @classmethod
    def of(cls, subject: Subject, fault: Finding) -> "Cause":
        nodes = subject.program.operations if subject.program else []
        nodes = [node for node in nodes if node.op.name != "tensor.cast"] or nodes
        transforms = tuple(dict.fromkeys(_TRANSFORM.findall(subject.passes_and_script)))
        gist = mark = Symptom.of(fault).mark
        # A fault in what a family of ops is lowered to is one fault. Folders are each op's own.
        is_lowered = transforms or mark.startswith(("linalg.", "memref.", "tensor."))
        is_shared = is_lowered or fault.kind == "encoding-dropped"
        names = [_kind(node) if is_shared else node.op.name for node in nodes]
        if fault.kind != "wrong-result":
            gist = " ".join(_PARTICULARS.sub("", fault.detail.partition("\n")[0]).split())
            if fault.kind == "encoding-dropped" and mark.startswith("tosa."):
                gist = gist.replace(mark, "the op itself")
        elif not mark:
            names = [f"{name} of {_types(node)}" for name, node in zip(names, nodes, strict=True)]
        ops = tuple(dict.fromkeys(names or subject.op_names))
        if transforms and fault.kind == "invalid-ir":
            ops = ()
        return cls(fault.kind, ops, transforms, gist[:_LONGEST_GIST].rstrip(" :,"))

    def __str__(self) -> str:
        parts = {" in ": self.ops, " under ": self.transforms, ": ": (self.gist,)}
        return self.kind + "".join(
            word + ", ".join(some) for word, some in parts.items() if any(some)
        )


def cause_of(subject: Subject, fault: Finding) -> str:
    return fault.known_bugs[0] if fault.known_bugs else str(Cause.of(subject, fault))


def _kind(node: Node) -> str:
    if node.op.elementwise and not node.op.name.endswith(("table", "rescale", "identity")):
        return "an elementwise op"
    return "a reduction" if node.op.name.startswith("tosa.reduce") else node.op.name


def _types(node: Node) -> str:
    kinds = dict.fromkeys(map(_family, (node.op.data_type(node), node.results[0].dtype)))
    return " to ".join(kinds)


def _family(dtype: DType) -> str:
    return "floats" if dtype.is_float else "booleans" if dtype.bits == 1 else "integers"
