"""Several processes give what one gives, and leave nothing behind."""

import subprocess
import sys
import time

import psutil
import pytest

from mlir_harness import TOSA_TO_LINALG
from mlir_harness.checking.sweep import swept, unary_op
from mlir_harness.subjects.subject import Options

ABS = """func.func @main(%x: tensor<{0}xf32>) -> tensor<{0}xf32> {{
  %y = tosa.abs %x : (tensor<{0}xf32>) -> tensor<{0}xf32>
  return %y : tensor<{0}xf32>
}}"""


def test_many_files_come_back_in_order(command, tmp_path):
    names = [f"{number}.mlir" for number in range(1, 270)]
    for number, name in enumerate(names, 1):
        (tmp_path / name).write_text("nonsense" if number == 200 else ABS.format(number))
    one, two = (command("check", *names, "--json", "--jobs", jobs) for jobs in (1, 2))
    assert (one.returncode, one.stdout) == (two.returncode, two.stdout)
    assert "268 pass, 1 invalid-input" in two.stderr


def test_a_sweep_names_the_worst_error_and_its_input(command):
    done = command("sweep", "exp", "--step", 65537)
    assert done.returncode == 0
    assert "65,536 values, 0 outside the bound" in done.stdout
    assert "Worst error: 0.5" in done.stdout or "correctly rounded" in done.stdout


def test_a_sweep_counts_what_is_outside_the_bound(llvm):
    llvm.fault = ("math.floor", "math.ceil")
    tally = swept(unary_op("floor"), range(0, 1 << 32, 65537), Options(TOSA_TO_LINALG), llvm)
    assert 0 < tally.illegal < tally.values
    assert tally.worst_illegal.got == tally.worst_illegal.exact + 1


@pytest.mark.parametrize("victim", ["command", "job"])
def test_a_kill_leaves_no_process_and_no_pass(victim):
    arguments = [sys.executable, "-m", "mlir_harness", "sweep", "abs", "--jobs", "2"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        main = psutil.Process(process.pid)
        while len(family := main.children(recursive=True)) < 8:
            time.sleep(0.05)
        jobs = [child for child in main.children() if "sweep" in child.cmdline()]
        (main if victim == "command" else jobs[0]).kill()
        said = process.stderr.read()
    assert process.returncode not in (0, 1)
    assert "Traceback" not in said
    assert ("a worker process was killed" in said) == (victim == "job")
    _, alive = psutil.wait_procs(family, 10)
    assert all(one.status() == psutil.STATUS_ZOMBIE for one in alive)
