"""See, scaffold and verify segmenters."""

import shlex
import textwrap
from pathlib import Path
from typing import Annotated

import typer

import segkit
from segkit.cli import _options as shared

app = typer.Typer()
group = typer.Typer(help=__doc__, no_args_is_help=True)
app.add_typer(group, name="plugins")


@group.command("list")
def list_segmenters(plugins: shared.Plugins = None) -> None:
    """Show each segmenter with its options."""
    for listing in segkit.plugins_list(plugins):
        facts = [listing.origin, ", ".join(listing.languages)]
        if listing.learns_from:
            facts.append(f"learns from {' and '.join(listing.learns_from)}")
        print(f"{listing.name} ({'; '.join(filter(None, facts))})")
        settings = (
            f"--set {option.name}={'REQUIRED' if option.required else option.default}  "
            + option.description
            for option in listing.options
        )
        for text in filter(None, [listing.summary, *settings, listing.credit]):
            print(textwrap.fill(text, 100, initial_indent=" " * 4, subsequent_indent=" " * 8))


@group.command()
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The segmenter's name.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="The package's folder. Default: ./NAME"),
    ] = None,
) -> None:
    """Write an installable plugin package with a test."""
    folder = segkit.plugins_new(name, output)
    print(f"Wrote {folder}. Next:")
    print(f"    pip install -e {shlex.quote(str(folder.resolve()))}")
    print(f"    segkit plugins check {name}")


@group.command()
def check(
    name: shared.Segmenter,
    lang: shared.Lang = None,
    settings: shared.Settings = None,
    plugins: shared.Plugins = None,
    text: Annotated[
        str | None, typer.Option(metavar="FILE", help="Text to train, check and time on.")
    ] = None,
    gold: Annotated[str | None, typer.Option(metavar="FILE", help="Gold data to train on.")] = None,
    encoding: shared.Encoding = "utf-8",
) -> None:
    """Verify that a segmenter keeps the contract, and time it."""
    options = shared.parse_settings(settings)
    report = segkit.plugins_check(
        name, lang=lang, options=options, plugins=plugins, text=text, gold=gold, encoding=encoding
    )
    print(report)
    if not report.passed:
        raise typer.Exit(1)
    basis = text or "a small sample, repeated; for a realistic figure, give --text"
    print(f"speed   {report.words_per_second:,.0f} words/s on {basis}")
