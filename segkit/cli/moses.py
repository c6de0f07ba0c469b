"""`segkit moses import` and `segkit moses export`."""

from pathlib import Path
from typing import Annotated

import typer

import segkit
from segkit.cli._options import Plugins, Settings, parse_settings

app = typer.Typer()
commands = typer.Typer(
    help="Exchange models with Moses, in its text formats.", no_args_is_help=True
)
app.add_typer(commands, name="moses")


@commands.command("import")
def import_(
    ini: Annotated[Path, typer.Argument(help="A moses.ini with text tables and ARPA files.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The model's folder.")
    ],
) -> None:
    """Make a model from one of Moses. It takes tokenized text."""
    segkit.moses_import(ini, output)


@commands.command()
def export(
    model: Annotated[Path, typer.Argument(help="A model's folder.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for Moses's files.")
    ],
    plugins: Plugins = None,
    settings: Settings = None,
) -> None:
    """Write a model's moses.ini, phrase and reordering tables, and ARPA files."""
    segkit.moses_export(model, output, plugins=plugins, options=parse_settings(settings))
