"""Look after an experiment's stored stages."""

from pathlib import Path
from typing import Annotated

import typer

import segkit

app, group = typer.Typer(), typer.Typer(no_args_is_help=True)
app.add_typer(group, name="store", help=__doc__)


@group.command()
def prune(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An experiment's output folder.")],
) -> None:
    """Remove the stages that the latest run did not use."""
    stages, size = segkit.store_prune(folder)
    print(f"Removed {stages} stages, of {size / 1e6:,.1f} MB.")
