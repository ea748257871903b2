"""`mlir-opt`, or a downstream tool like it. One process takes many modules, each by itself."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mlir_harness.errors import ToolchainError
from mlir_harness.toolchains.base import Failure, PassRunner, has_resources
from mlir_harness.toolchains.diagnostics import from_tool, pipeline_complaint
from mlir_harness.toolchains.process import Finished, run_tool

_MARKER = "// -----"
# A chunk that fails to parse follows each module. Its error shows on standard error which
# messages are whose, and which module the tool had reached when it died.
_FENCE = f"\n{_MARKER}\nharness_fence\n{_MARKER}\n"
_FENCE_ERROR = re.compile(r"^.*'harness_fence'.*\n(?:harness_fence\n\^\n)?", re.MULTILINE)


class OptTool(PassRunner):
    def __init__(self, program: Path, timeout: float) -> None:
        super().__init__(str(program), timeout)
        self._program = program

    def verify(self) -> None:
        (printed,) = self.run_passes([""], "")
        if isinstance(printed, Failure):
            raise ToolchainError(f"{self._program} fails on an empty module: {printed.message}")

    def pipeline_error(self, pipeline: str) -> str | None:
        return pipeline_complaint(self._run(b"", [_pipeline_flag(pipeline)]).stderr)

    def run_passes(
        self,
        modules: Sequence[str | bytes],
        pipeline: str,
        *,
        generic: bool = False,
        verify: bool = True,
    ) -> list[str | Failure]:
        flags = [_pipeline_flag(pipeline), *["--mlir-print-op-generic"] * generic]
        return self._run_with(flags, modules, verify, has_passes=bool(pipeline))

    def _run_with(
        self, flags: list[str], modules: Sequence[str | bytes], verify: bool, has_passes: bool
    ) -> list[str | Failure]:
        outputs = self._outputs(modules, [*flags, _verify_flag(verify)])
        refused = [
            index
            for index, output in enumerate(outputs)
            if isinstance(output, Failure) and output.kind == "passes" and verify
        ]
        # The tool does not say whether it got as far as the passes.
        parsed = self._outputs([modules[index] for index in refused], []) if has_passes else None
        for place, index in enumerate(refused):
            failure = parsed[place] if parsed else outputs[index]
            if isinstance(failure, Failure):
                outputs[index] = replace(failure, kind="parse")
        return outputs

    def transformed(self, module: str, pipeline: str, verify: bool) -> str | Failure:
        """One module in one process. An error counts as the passes', wherever it came from."""
        return self._alone(module, [_pipeline_flag(pipeline), _verify_flag(verify)])

    def _outputs(self, modules: Sequence[str | bytes], flags: list[str]) -> list[str | Failure]:
        pending = {
            index: text
            for index, text in enumerate(modules)
            if isinstance(text, str) and not (has_resources(text) or _MARKER[:-1] in text)
        }
        outputs: dict[int, str | Failure] = {}
        while len(pending) > 1 and (settled := self._together(pending, flags)):
            outputs |= settled
            pending = {index: text for index, text in pending.items() if index not in settled}
        return [
            outputs.get(index) or self._alone(text, flags) for index, text in enumerate(modules)
        ]

    def _alone(self, module: str | bytes, flags: list[str]) -> str | Failure:
        local = [] if has_resources(module) else ["--mlir-print-local-scope"]
        done = self._run(module if isinstance(module, bytes) else module.encode(), flags + local)
        # A wrapper script that ends in a pipe loses the status.
        if done.death or done.status or (done.stderr and not done.stdout):
            return done.death or Failure("passes", from_tool(done.stderr))
        return self._module_in(done.stdout.decode(errors="replace"))

    def _together(self, modules: dict[int, str], flags: list[str]) -> dict[int, str | Failure]:
        """The outputs that one process settles: all of them, unless it dies."""
        joined = "".join(text + _FENCE for text in modules.values())
        flags_for_many = [*flags, "--mlir-print-local-scope", "--split-input-file"]
        done = self._run(joined.encode(), flags_for_many, parts=len(modules))
        *said, last_words = _FENCE_ERROR.split(done.stderr)
        printed = done.stdout.decode(errors="replace").split(_MARKER + "\n")[:-1:2]
        settled: dict[int, str | Failure] = {}
        line = 1
        for (index, text), output, errors in zip(modules.items(), printed, said, strict=False):
            refusal = Failure("passes", from_tool(errors, line))
            settled[index] = self._module_in(output) if output.strip() else refusal
            line += (text + _FENCE).count("\n")
        if done.death and len(said) < len(modules):
            suspect = list(modules)[len(said)]
            if self.is_hasty:
                crash = Failure.of_death(done.status, last_words)
                return settled | {suspect: crash if done.death.kind == "crash" else done.death}
            # Another module may have damaged the heap.
            settled[suspect] = alone = self._alone(modules[suspect], flags)
            if not isinstance(alone, Failure):
                rest = {index: text for index, text in modules.items() if index not in settled}
                settled |= {index: self._alone(text, flags) for index, text in rest.items()}
        return settled

    def _module_in(self, output: str) -> str:
        if "module" not in output:
            raise ToolchainError(f"{self._program} printed no module: {output[:200]!r}")
        return output

    def _run(self, module: bytes, flags: list[str], parts: int = 1) -> Finished:
        command = [str(self._program), "--mlir-disable-threading", *flags]
        return run_tool(command, module, self.timeout, parts)


def with_pipeline(module: str, pipeline: str, verify: bool = True) -> str:
    """In the form of upstream's crash reproducers, which `--run-reproducer` obeys."""
    quoted = json.dumps(f"builtin.module({' '.join(pipeline.split())})", ensure_ascii=False)
    block = f"""  external_resources: {{
    mlir_reproducer: {{
      pipeline: {quoted},
      disable_threading: true,
      verify_each: {json.dumps(verify)}
    }}
  }}
#-}}"""
    opened, closed, _ = module.rpartition("#-}")
    return f"{opened.rstrip()},\n{block}" if closed else f"{module.rstrip()}\n\n{{-#\n{block}"


def _pipeline_flag(pipeline: str) -> str:
    return f"--pass-pipeline=builtin.module({pipeline})"


def _verify_flag(verify: bool) -> str:
    return f"--verify-each={json.dumps(verify)}"
