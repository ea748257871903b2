"""Shows each known bug of the bundled LLVM with none of the harness in the compile path.

Usage: python -m tools.confirm [NAME...]
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from mlir_harness.known.entries import KnownBug, read_bugs
from mlir_harness.known.ledger import Ledger
from mlir_harness.reduction.shrink import Shrinker
from mlir_harness.reduction.trials import Failing
from mlir_harness.reproducers.folder import report_of, write
from mlir_harness.supply.locate import open_toolchain
from mlir_harness.toolchains.tools import Tools
from tools.doc_tables import RELEASES

BUNDLED = RELEASES[-1]
FILECHECK = Path("/usr/lib/llvm-22/bin/FileCheck")

LIT_CONFIG = """import lit.formats
config.name, config.suffixes = "repro", [".mlir"]
config.test_format = lit.formats.ShTest()
config.environment["PATH"] = {path!r}
"""

BARE_BINDINGS = """import ctypes, re, sys
from torch_mlir import execution_engine, ir, passmanager
text = open(sys.argv[1]).read()
with ir.Context():
    module = ir.Module.parse(text)
    for pipeline in re.findall(r"--pass-pipeline='(.*)'", text):
        passmanager.PassManager.parse(pipeline).run(module.operation)
    if "mlir-runner" in text:
        engine = execution_engine.ExecutionEngine(module, opt_level=0)
        wrong = ctypes.c_int32()
        packed = (ctypes.c_void_p * 1)(ctypes.addressof(wrong))
        ctypes.CFUNCTYPE(None, ctypes.c_void_p)(engine.raw_lookup("main"))(packed)
        sys.exit(f"main returns {wrong.value}" if wrong.value else 0)
"""

# A test that fails for some other reason, such as a parse error, confirms nothing.
SIGNS = {
    "wrong-result": r"main returns [1-9]|scanning from here\W+[1-9]\d*\n",
    "encoding-dropped": r"CHECK-NOT: excluded string found",
    "crash": r"Stack dump",
}


def command_for(test: Path, tools: Path | None) -> list[str | Path]:
    if tools is None:
        return [sys.executable, "-I", "-c", BARE_BINDINGS, test]
    (test.parent / "FileCheck").symlink_to(FILECHECK)
    (test.parent / "lit.cfg.py").write_text(LIT_CONFIG.format(path=f"{tools}:{test.parent}"))
    return [Path(sys.executable).with_name("lit"), "-v", test]


def confirm(bug: KnownBug, ledger: Ledger, folder: Path) -> tuple[bool, str]:
    """Does what `repro` does, short of trying the other releases, and runs the test."""
    (verdict,) = ledger.judge([bug.witness])
    if bug.name not in verdict.chief.known_bugs or not verdict.subject:
        return False, f"its witness gives {verdict.kind}, and not as this bug"
    shrinker = Shrinker(Failing(verdict.subject, verdict.chief, verdict), ledger)
    shrinker.shrink()
    write(report_of(shrinker, shrinker.blame(), ledger, []).files, folder)
    tools = ledger.toolchain.folder / "bin" if isinstance(ledger.toolchain, Tools) else None
    command = command_for(folder / "repro.mlir", tools)
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    output = done.stdout + done.stderr
    messages = [one.message for one in bug.conditions if verdict.kind in one.verdicts]
    signs = [SIGNS[verdict.kind]] if verdict.kind in SIGNS else messages
    if done.returncode and any(re.search(sign, output, re.DOTALL) for sign in signs):
        return True, f"{verdict.kind}, with {'lit' if tools else 'bare bindings'}"
    print(output, file=sys.stderr)
    return False, "the test fails for another reason" if done.returncode else "the test passes"


def main() -> int:
    bugs = {bug.name: bug for bug in read_bugs() if BUNDLED in bug.releases}
    if unknown := set(sys.argv[1:]) - set(bugs):
        sys.exit(f"not a known bug of the bundled LLVM: {', '.join(sorted(unknown))}")
    failed = False
    for name in sys.argv[1:] or bugs:
        release = max(set(bugs[name].releases) - {BUNDLED}, default="bundled")
        with open_toolchain(str(release)) as toolchain, tempfile.TemporaryDirectory() as folder:
            shown, how = confirm(bugs[name], Ledger(toolchain), Path(folder))
            outcome = "confirmed" if shown else "NOT CONFIRMED"
            print(f"{name}: {outcome} on {toolchain.identity.version}: {how}", flush=True)
        failed |= not shown
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
