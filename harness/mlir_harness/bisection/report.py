"""A bisection's result as text to paste."""

import re

from mlir_harness.bisection.observation import Observation
from mlir_harness.bisection.search import Change, Result

_COMPARE = "https://github.com/llvm/llvm-project/compare/"


def row(name: str, observation: Observation) -> str:
    detail = "" if observation.verdict == "pass" else f": {observation.detail[:110]}"
    return f"{name:<12} {observation.version:<10} {observation.verdict}{detail}"


def conclusion(result: Result) -> str:
    if result.changes:
        return "\n\n".join(_paragraph(change, result) for change in result.changes)
    states = {name: one.state(result.followed) for name, one in result.seen.items()}
    tested = [name for name, state in states.items() if state != "skip"]
    if not tested:
        return "It could not be tested on any of them."
    outcome = "passes" if states[tested[0]] == "good" else "fails"
    if len(tested) == 1:
        return f"It {outcome} on {tested[0]}, and no other could be compared with that."
    if result.is_complete:
        return f"No change: it {outcome} on every one that was tested, {tested[0]} to {tested[-1]}."
    return (
        f"It {outcome} at both ends, {tested[0]} and {tested[-1]}, so there is nothing to search."
    )


def _paragraph(change: Change, result: Result) -> str:
    words = ("last good", "first bad") if change.kind == "broke" else ("last bad", "first good")
    ends = (change.before, change.after)
    lines = [f"It {'broke' if change.kind == 'broke' else 'was fixed'} here:"]
    lines += [
        f"  {word + ':':<12}{_title(name, result)}" for word, name in zip(words, ends, strict=True)
    ]
    if change.skipped:
        lines.append(f"  {'untestable:':<12}{', '.join(change.skipped)}")
    old, new = (_revision(name, result) for name in ends)
    if old and new and old != new:
        lines += [f"  {'commits:':<12}{old}..{new}", f"  {'compare:':<12}{_COMPARE}{old}...{new}"]
    return "\n".join(lines)


def _title(name: str, result: Result) -> str:
    seen = result.seen.get(name)
    return f"{name} (LLVM {seen.version}, {seen.verdict})" if seen else name


def _revision(name: str, result: Result) -> str | None:
    seen = result.seen.get(name)
    if seen is None:
        return name[:12]
    if seen.commit:
        return seen.commit[:12]
    return f"llvmorg-{seen.version}" if re.fullmatch(r"[\d.]+", seen.version) else None
