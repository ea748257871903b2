"""Verdicts as pytest's outcomes, and as records for the summary."""

import functools
import os
from collections.abc import Sequence

import pytest

from mlir_harness.judging.verdict import Verdict
from mlir_harness.judging.wording import explained, next_commands, next_steps, printable
from mlir_harness.known.ledger import Ledger
from mlir_harness.reports.recording import Recorder
from mlir_harness.reports.results import Record
from mlir_harness.shipped import suite_folder


def records_of(
    item: pytest.Item, verdicts: Sequence[Verdict], recorder: Recorder, fixed: dict[str, bool]
) -> list[Record]:
    records = []
    for number, verdict in enumerate(verdicts, 1):
        name = item.nodeid + (f" #{number}" if number > 1 else "")
        records.append(recorder.record(name, verdict, functools.partial(_commands, item, verdict)))
        records[-1]["fixed"] = fixed
    return records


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
        lines += next_steps(_commands(item, verdict))
    return printable("\n".join(lines))


def _commands(item: pytest.Item, verdict: Verdict) -> list[str]:
    option = item.config.option
    words = ["--opt-tool", option.opt_tool] if option.opt_tool else []
    if option.harness_passes is not None and verdict.subject:
        words += ["--passes", verdict.subject.options.passes]
    return next_commands([_id_to_paste(item), *words], option.toolchain)


def _id_to_paste(item: pytest.Item) -> str:
    shipped = item.path.is_relative_to(suite_folder())
    base = suite_folder() if shipped else item.config.invocation_params.dir
    return f"{os.path.relpath(item.path, base)}::{item.nodeid.partition('::')[2]}"
