import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

import click

from benchmarks.data import Data

SUITES = ("agreement", "peers", "prediction", "features", "load", "scale")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
@click.option(
    "--text",
    "texts",
    multiple=True,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="More text to predict. The first, a novel of about 1 MB, is also the small text to time.",
)
def main(folder: Path, suites: tuple[str, ...], texts: tuple[Path, ...]) -> None:
    """Measure ngram-chat and its peers, and print Markdown tables. With no SUITES, run them all.

    FOLDER holds ptb/, chat/, swiftkey/ and arpa/, as docs/figures.md describes.
    """
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NGRAM_HOME"] = scratch
        data = Data(folder.absolute(), [text.absolute() for text in texts], Path(scratch))
        for suite in suites or SUITES:
            import_module(f"benchmarks.{suite}").run(data)


main()
