"""Verdicts as pytest's outcomes, and as records for the summary."""

import os
from collections.abc import Sequence

import pytest

from mlir_harness.judging.verdict import Verdict
from mlir_harness.judging.wording import explained, next_steps, printable
from mlir_harness.known.entries import KnownBug
from mlir_harness.known.ledger import Ledger
from mlir_harness.plugin.summary import Record
from mlir_harness.shipped import suite_folder


def record_of(verdict: Verdict, ledger: Ledger, witnessed: KnownBug | None) -> Record:
    names = dict.fromkeys(name for finding in verdict.findings for name in finding.known_bugs)
    met = [ledger.bugs[name] for name in names]
    fixed = [witnessed] if witnessed and ledger.is_fixed(witnessed) else []
    return Record(
        toolchain=str(ledger.toolchain),
        verdict=verdict.kind,
        executed=verdict.oracle is not None,
        known=verdict.known_bug is not None,
        bugs=[(bug.name, bug.title, bug.link) for bug in met],
        fixed=[(bug.name, bug.fixed is not None) for bug in fixed],
        reason=verdict.chief.detail.partition("\n")[0] if verdict.kind == "unsupported" else "",
    )


def conclude(item: pytest.Item, verdicts: Sequence[Verdict], ledger: Ledger) -> None:
    __tracebackhide__ = True
    unsupported = [verdict for verdict in verdicts if verdict.kind == "unsupported"]
    known = [verdict for verdict in verdicts if verdict.known_bug]
    failed = [one for one in verdicts if one.kind != "pass" and one not in (*unsupported, *known)]
    if failed:
        messages = (_message(item, verdict, ledger) for verdict in failed)
        pytest.fail("\n\n".join(messages), pytrace=False)
    if known:
        reason = f"{known[0].kind}, known bug {known[0].known_bug}"
        raise pytest.xfail.Exception(reason, pytrace=False)
    if unsupported:
        reason = f"unsupported: {unsupported[0].chief.detail}"
        raise pytest.skip.Exception(reason, _use_item_location=True)


def _message(item: pytest.Item, verdict: Verdict, ledger: Ledger) -> str:
    lines = [explained(verdict, ledger.toolchain.identity), *ledger.notes(verdict)]
    if verdict.faults:
        option = item.config.option
        tool = ["--opt-tool", option.opt_tool] if option.opt_tool else []
        lines += next_steps([_id_to_paste(item), *tool], option.toolchain)
    return printable("\n".join(lines))


def _id_to_paste(item: pytest.Item) -> str:
    shipped = item.path.is_relative_to(suite_folder())
    base = suite_folder() if shipped else item.config.invocation_params.dir
    return f"{os.path.relpath(item.path, base)}::{item.nodeid.partition('::')[2]}"
