"""The text of each built-in model, read from the files of an installed package."""

from pathlib import Path


def package_file(package: str, path: str) -> Path:
    """Found through the package's metadata, because importing some of them takes seconds."""
    from importlib.metadata import distribution

    return Path(str(distribution(package).locate_file(path)))
