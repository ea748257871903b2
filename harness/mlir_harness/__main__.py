"""`python -m mlir_harness`."""

from mlir_harness.commands.main import main

main(prog_name="mlir-harness")
