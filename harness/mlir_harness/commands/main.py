"""The `mlir-harness` command."""

import atexit
import errno
import gc
import importlib
import os
import signal
from typing import Any

import click

from mlir_harness.errors import UsageError

_COMMANDS = {
    "run": "Run the shipped suite.",
    "check": "Judge the functions in MLIR files.",
    "bisect": "Find where a case or a file broke, or was fixed.",
    "repro": "Reduce a failure to a lit test and a draft report.",
    "fuzz": "Hunt for bugs with random programs.",
    "sweep": "Feed every f32 value to a unary op.",
    "compare": "Say what changes between two LLVMs.",
    "report": "Merge results or findings into one report.",
    "ci": "Run as a CI job, with reports and a summary.",
    "toolchains": "List, install or remove LLVMs.",
}


class _Refused(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__package__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        # BLAS threads spin against the compiler and the other workers, which is far slower.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Programs hold no cycles, so frequent collections find nothing and cost a tenth of a run.
        gc.set_threshold(20_000)
        # Nor does the one at exit.
        atexit.register(gc.freeze)
        # So that a kill cleans up as Ctrl-C does.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            return super().invoke(ctx)
        except UsageError as error:
            raise _Refused(str(error)) from None
        except BrokenPipeError:
            ctx.exit(128 + signal.SIGPIPE)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            is_full = error.errno == errno.ENOSPC and not place
            hint = ", for the output or for temporary files (TMPDIR)" * is_full
            raise _Refused(f"{place}{error.strerror or error}{hint}") from None
        except KeyboardInterrupt:
            # click's own status would be 1, which here means a compiler fault.
            click.echo("\nInterrupted.", err=True)
            ctx.exit(128 + signal.SIGINT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mlir-harness")
def main() -> None:
    """Runs MLIR's lowerings and compares the numbers with numpy."""
