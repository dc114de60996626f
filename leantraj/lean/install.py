"""The Lean that leantraj installs for users who have none."""

from pathlib import Path

from leantraj._util.cache import ensure_cached, get_cache_directory
from leantraj._util.terminal import get_console, print_notice
from leantraj.core.errors import LeantrajError

VERSION = "4.33.0"


def get_managed_prefix() -> Path:
    return get_cache_directory() / "toolchains" / f"lean-{VERSION}"


def install_lean() -> Path:
    """Install Lean into the cache unless it is there, and return its directory."""
    return ensure_cached(get_managed_prefix(), _download_lean)


def _download_lean(prefix: Path) -> None:
    print_notice(
        f"Installing Lean {VERSION} from conda-forge into {prefix} (0.8 GB to download, once)."
    )
    try:
        install_conda_package(f"lean4=={VERSION}", prefix)
    except Exception as error:
        raise LeantrajError(
            f"Could not install Lean {VERSION}: {error}\n"
            "Check the network and that 5 GB of disk are free, or install Lean with elan."
        ) from None


def install_conda_package(specification: str, prefix: Path | str) -> None:
    import asyncio

    import rattler

    async def solve_and_install() -> None:
        virtual_packages = rattler.VirtualPackage.detect()
        records = await rattler.solve(
            ["conda-forge"], [specification], virtual_packages=virtual_packages
        )
        show_progress = get_console(stderr=True).is_terminal
        await rattler.install(records, target_prefix=prefix, show_progress=show_progress)

    asyncio.run(solve_and_install())
