"""Installs conda-forge's actionlint, whose makers publish no Python package.

Usage: python -m tools.install_actionlint FOLDER
"""

import asyncio
import sys

import rattler


async def install(folder: str) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], ["actionlint 1.7.*"], virtual_packages=machine)
    await rattler.install(records, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1]))
