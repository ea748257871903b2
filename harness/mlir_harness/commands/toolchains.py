"""`mlir-harness toolchains`."""

from pathlib import Path

import click

from mlir_harness.errors import UsageError
from mlir_harness.supply import cache, nightlies, releases
from mlir_harness.supply.inventory import inventory
from mlir_harness.supply.locate import NotInstalled, open_toolchain


@click.group("toolchains", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List the LLVMs that are at hand, or install or remove one."""
    if context.invoked_subcommand:
        return
    from rich.console import Console
    from rich.table import Table

    headings = ("Name", "Version", "Commit", "Kind", "From")
    table = Table(*headings, box=None, pad_edge=False, header_style="")
    present = inventory()
    for one in present:
        version, commit = (
            (one.identity.version, one.identity.commit) if one.identity else ("broken", "")
        )
        table.add_row(one.name, version, (commit or "-")[:12], one.kind, one.source)
    Console(markup=False, width=120).print(table)
    for one in present:
        if one.error:
            click.echo(f"{one.name}: {one.error}", err=True)


@command.command()
@click.argument("names", metavar="T...", nargs=-1, required=True)
def install(names: tuple[str, ...]) -> None:
    """Fetch releases (21, 19-bindings), nightlies or wheels into the cache."""
    for name in names:
        installed(name)


def installed(name: str) -> None:
    try:
        toolchain = open_toolchain(name)
    except NotInstalled:
        click.echo(f"Fetching {name} from conda-forge", err=True)
        toolchain = open_toolchain(str(releases.install_release(name)))
    with toolchain:
        click.echo(f"{name} is ready: {toolchain}")


@command.command()
@click.argument("names", metavar="T...", nargs=-1, required=True)
def remove(names: tuple[str, ...]) -> None:
    """Delete toolchains from the cache."""
    for name in names:
        folders = _cached(name)
        if not folders:
            held = ", ".join(folder.name for folder in cache.entries()) or "nothing"
            raise UsageError(f"{name} is not in the cache, which holds {held}")
        for folder in folders:
            cache.remove(folder)
            click.echo(f"Removed {folder}")


def _cached(name: str) -> list[Path]:
    if releases.NAME.fullmatch(name):
        return releases.cached_releases(name)
    if nightlies.is_nightly(name):
        matching = [str(one) for one in nightlies.kept() if one.answers_to(name)]
        return [cache.entry_folder(version) for version in matching[-1:]]
    return [folder for folder in cache.entries() if folder.name == name]
