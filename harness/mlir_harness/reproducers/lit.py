"""A failure as a lit test that needs only upstream's tools, and passes once the bug is fixed."""

import re
import shlex
import textwrap
from dataclasses import dataclass, replace
from pathlib import Path

from mlir_harness.errors import Unsupported
from mlir_harness.execution.driver import Pointers, runtime
from mlir_harness.execution.frames import POISONS
from mlir_harness.execution.lowering import standard_lowering
from mlir_harness.ir.printed import SYMBOL, Definition, Printed, symbol_of
from mlir_harness.judging.compare import UNINITIALISED
from mlir_harness.judging.judge import judge
from mlir_harness.judging.passes import given_text, readable
from mlir_harness.reduction.trials import Failing
from mlir_harness.reproducers.driver import driver
from mlir_harness.subjects.source import Source
from mlir_harness.toolchains.base import Toolchain
from mlir_harness.toolchains.opt_tool import with_pipeline

_LAST_CPU_RUNNER = 19


@dataclass(frozen=True)
class LitTest:
    program: str
    """The failing IR alone."""
    commands: list[str]
    """The pipe that shows the failure, short of FileCheck."""
    checks: list[str]
    body: str
    shows_it: bool = True

    @property
    def text(self) -> str:
        # lit would expand a percent sign in the user's passes, and obey a RUN line in their IR.
        escaped = [re.sub(r"%(?!s )", "%%", command) for command in self.commands]
        run = " \\\n// RUN:   | ".join([*escaped, "FileCheck %s"])
        checks = "".join(f"// {check}\n" for check in self.checks)
        return f"// RUN: {run}\n// END.\n\n{checks}\n{_inert(self.body).strip()}\n"


def lit_test(failing: Failing, toolchain: Toolchain) -> LitTest:
    subject, fault = failing.subject, failing.fault
    given = given_text(subject, toolchain.front)
    program = readable(given, toolchain.front)
    tool = "mlir-opt" if toolchain.front is toolchain else Path(toolchain.front.origin).name
    passes = subject.options.passes
    first = f"{shlex.quote(tool)} %s {_flag(passes)}"
    symbol = re.sub(r"(\{\{|\[\[)", r"{{\\\1}}", symbol_of(subject.function))
    named = f"CHECK: @{symbol}"
    if fault.kind == "missed-fold":
        absent = [f'CHECK-NOT: "{name}"' for name in subject.options.folds]
        return LitTest(program, [f"{first} --mlir-print-op-generic"], absent, program)
    if fault.kind == "encoding-dropped":
        check = _encoding_check(fault.detail, program)
        return LitTest(program, [f"{first} --mlir-print-op-generic"], [check], program)
    if fault.stage in ("input", "passes"):
        # The second run catches IR that is invalid only once it is printed.
        return LitTest(program, [first, shlex.quote(tool)], [named], with_pipeline(program, passes))
    return _executed(failing, toolchain, program, first)


def _flag(pipeline: str) -> str:
    return "--pass-pipeline=" + shlex.quote(f"builtin.module({' '.join(pipeline.split())})")


def _inert(text: str) -> str:
    """FileCheck reads the whole file, so a string in the IR must not look like a directive."""
    return re.sub(r"\bCHECK(?=[-\w{}]*:)", r"\\43HECK", text)


def _encoding_check(detail: str, program: str) -> str:
    op = re.search(r"lost at ([\w.]+)", detail)
    bare = re.findall(r"tensor<[^<>,]*>", detail)
    new = [type_ for type_ in bare if type_ not in program]
    if new or not op:
        return f"CHECK-NOT: {(new or bare or ['tensor<>'])[0]}"
    return f'CHECK-NOT: "{op[1]}"{{{{.*}}}}{(bare or [""])[0]}'


def _executed(failing: Failing, toolchain: Toolchain, program: str, first: str) -> LitTest:
    subject, options = failing.subject, failing.subject.options
    renamed = {"main": "subject"}
    (printed,) = toolchain.front.run_passes([program], "")
    text = SYMBOL.sub(lambda found: f"@{renamed.get(found[1], found[1])}", str(printed))
    module = Printed.of(text)
    callee = renamed.get(subject.function, symbol_of(subject.function))
    main = driver(subject, callee, failing.fault.comparison)
    whole = _joined(module, main)
    trial = Source(whole, replace(options, script="", folds=()), [], [0], "main")
    shows_it = judge([trial], toolchain)[0].kind == failing.fault.kind
    (after,) = toolchain.front.run_passes([whole], options.passes)
    lowering = ",".join(standard_lowering(toolchain, str(after) + program))
    support = _support(failing, toolchain, str(after), lowering)
    if "transform." in program:
        kept = ",".join(["main", callee, *(part.symbol or "" for part in support)])
        lowering = f"symbol-privatize{{exclude={kept}}},symbol-dce,{lowering}"
    old = toolchain.identity.major <= _LAST_CPU_RUNNER
    runner = f"mlir-{'cpu-' * old}runner -e main -entry-point-result=i32 -O{options.opt_level}"
    lower = f"mlir-opt {'' if options.passes else '%s '}{_flag(lowering)}"
    commands = [*[first] * bool(options.passes), lower, runner]
    note = ["// What follows stands in for the runner's libraries."] * bool(support)
    parts = [main, *note, *(textwrap.dedent(part.text) for part in support)]
    return LitTest(program, commands, ["CHECK: {{^}}0{{$}}"], _joined(module, *parts), shows_it)


def _joined(module: Printed, *parts: str) -> str:
    ops = [*(textwrap.dedent(part.text) for part in module.definitions), *parts]
    body = "\n\n".join(ops)
    if module.opening != "module {\n":
        body = f"{module.opening}{textwrap.indent(body, '  ')}\n}}"
    return f"{module.aliases}{body}\n{module.resources}"


def _support(failing: Failing, toolchain: Toolchain, after: str, lowering: str) -> list[Definition]:
    """The parts of our runtime that the lowered program cannot do without."""
    (lowered,) = toolchain.run_passes([after], lowering)
    needed = ["memrefCopy"] * ("@memrefCopy" in str(lowered))
    needed += ["__truncsfbf2"] * ("bf16" in str(lowered))
    needed += ["malloc"] * (UNINITIALISED in failing.fault.detail)
    source = runtime(Pointers.of(toolchain)).replace("poison(0 :", f"poison({POISONS[1]} :")
    (printed,) = toolchain.run_passes([source], "")
    if not isinstance(printed, str):
        raise Unsupported(f"the runtime does not parse: {printed.message}")
    return list(Printed.of(printed).needed_by(*needed).definitions)
