"""`mlir-harness run`."""

import sys

import click

from mlir_harness.commands.options import html_option

# By default xdist sends ever smaller parts, which leaves a worker little to compile together.
_WHOLE_BATCHES = "--dist=worksteal"
PYTEST_ARGUMENTS = {"ignore_unknown_options": True}

pytest_arguments = click.argument("pytest_args", nargs=-1, type=click.UNPROCESSED)


@click.command("run", context_settings=PYTEST_ARGUMENTS)
@pytest_arguments
@click.option("--passes", metavar="P", help="The passes under test, for cases that name none.")
@click.option("--shard", metavar="I/N", help="Run only this part of the cases.")
@html_option
@click.option("--results", metavar="FILE", help="Save the results, for `report` and `compare`.")
def command(pytest_args: tuple[str, ...], **own: object) -> None:
    """Run the shipped suite, or the cases that you name.

    It also takes pytest's arguments, such as -k resize, -x, --lf and -n auto, and these:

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

    # Under pytest itself, these names would clash with those of other plugins.
    given = [f"--harness-{name}={item}" for name, item in own.items() if item is not None]
    is_spread = any(word.startswith(("-n", "--numprocesses", "--tx")) for word in pytest_args)
    sys.exit(pytest.main([*[_WHOLE_BATCHES] * is_spread, *suite_arguments(pytest_args), *given]))


def command_line(*arguments: object) -> list[str]:
    """For another run of this program. pytest cannot run twice in one process."""
    return [sys.executable, "-P", "-m", "mlir_harness", *map(str, arguments)]
