"""A verdict as people read it."""

import re
import shlex
import textwrap

from mlir_harness.judging.verdict import Verdict
from mlir_harness.subjects.subject import Subject
from mlir_harness.toolchains.identity import Identity

_MOST_LINES = 14
_LONGEST_LINE = 240
_MOST_OPS = 4
_STAGES = {"lowering": "in the standard lowering: ", "running": "while running: "}


def topic(subject: Subject) -> str:
    """Such as `tosa.resize, i8 -> i32, bilinear`."""
    nodes = subject.program.operations if subject.program else []
    if len(nodes) == 1:
        (node,) = nodes
        given = node.arguments.items()
        modes = [v for name, v in given if isinstance(v, str) and v != node.op.defaults.get(name)]
        return ", ".join(
            [node.op.name, f"{node.op.data_type(node)} -> {node.types[0].dtype}", *modes]
        )
    names = [
        name for name in subject.op_names if not name.endswith(("return", "yield", "constant"))
    ]
    more = [f"and {len(names) - _MOST_OPS} more"] if len(names) > _MOST_OPS else []
    return ", ".join(names[:_MOST_OPS] + more) or f"@{subject.function}"


def details(verdict: Verdict) -> str:
    """Every finding, the chief one first."""
    if not verdict.findings:
        return verdict.basis
    chief = verdict.chief
    parts = []
    for finding in (chief, *(other for other in verdict.findings if other is not chief)):
        lines = finding.detail.splitlines()
        shown = [line[:_LONGEST_LINE] for line in lines[:_MOST_LINES]]
        stage = "" if finding.kind == "wrong-result" else _STAGES.get(finding.stage, "")
        known = f" (known: {', '.join(finding.known_bugs)})" if finding.known_bugs else ""
        label = "" if finding is chief else f"also {finding.kind}{known}: "
        parts.append(label + stage + "\n".join(shown + ["..."] * (len(lines) > _MOST_LINES)))
    return "\n".join(parts)


def explained(verdict: Verdict, identity: Identity) -> str:
    subject = verdict.subject
    about = f"{topic(subject)}, " if subject else ""
    lines = [details(verdict)]
    if subject:
        passes = subject.options.passes or "none before the standard lowering"
        lines.append(f"passes: {passes}; JIT level {subject.options.opt_level}")
    body = textwrap.indent("\n".join(lines), "  ")
    return f"{verdict.kind}: {about}on {identity}\n{body}"


def next_commands(target: list[str], toolchain: str | None) -> list[str]:
    """The two that follow a failure, ready to paste."""
    chosen = ["--toolchain", toolchain] if toolchain else []
    bisect = shlex.join(["mlir-harness", "bisect", *target])
    return [bisect, shlex.join(["mlir-harness", "repro", *target, *chosen, "-o", "bug"])]


def next_steps(commands: list[str]) -> list[str]:
    return [f"  which revision:  {commands[0]}", f"  file it:         {commands[1]}"]


def printable(text: str) -> str:
    """Names from a user's file must not be able to steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", lambda c: ascii(c[0])[1:-1], text)
