"""Installs packages from conda-forge, with their dependencies, into a new folder.

`cargo xtask setup` runs this, so that a machine needs no conda client.
"""

import argparse
import asyncio
import os
from pathlib import Path

import rattler


async def install(packages: list[str], prefix: Path, cache: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records, prefix, cache_dir=cache / "packages", show_progress=False
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", type=str.split, help="such as: spirv-tools>=2026")
    parser.add_argument("prefix", type=Path, help="the folder to install into")
    parser.add_argument("cache", type=Path, help="the folder that keeps downloads")
    arguments = parser.parse_args()
    asyncio.run(install(arguments.packages, arguments.prefix, arguments.cache))
    # A thread of rattler's may still be in Python, and aborts if that shuts down.
    os._exit(0)


if __name__ == "__main__":
    main()
