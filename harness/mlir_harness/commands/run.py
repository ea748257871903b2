"""`mlir-harness run`."""

import sys

import click

# By default xdist sends ever smaller parts, which leaves a worker little to compile together.
_WHOLE_BATCHES = "--dist=worksteal"


@click.command("run", context_settings={"ignore_unknown_options": True})
@click.argument("pytest_args", nargs=-1, type=click.UNPROCESSED)
def command(pytest_args: tuple[str, ...]) -> None:
    """Run the shipped suite, or the cases that you name.

    It takes pytest's arguments, such as -k resize, -x, --lf and -n auto, and these:

    \b
      --toolchain T              the LLVM to test
      --opt-tool PATH            a downstream foo-opt for the passes under test
      --thorough                 the full product of the axes
      --known-bugs FILE          known bugs of your own
      --no-known-bugs            let known bugs fail
      --compile-timeout SECONDS  when a compile or a run counts as hung
    """
    import pytest

    from mlir_harness.plugin.suite import suite_arguments

    sys.exit(pytest.main([_WHOLE_BATCHES, *suite_arguments(pytest_args)]))
