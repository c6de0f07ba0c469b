"""Options that mean the same in every command, and the way text leaves a command."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from segkit.errors import SegkitError

InputFile = Annotated[
    str, typer.Argument(metavar="FILE", help="A text file, or - for standard input.")
]
SourceFile = Annotated[
    str, typer.Argument(metavar="SOURCE", help="Source text, a sentence on each line.")
]
TargetFile = Annotated[str, typer.Argument(metavar="TARGET", help="Its translation, line by line.")]
Segmenter = Annotated[
    str,
    typer.Argument(
        metavar="SEGMENTER",
        help="A segmenter's name, a folder that fit wrote, a tokenizer's file, or a chain "
        "such as crf+bpe.",
    ),
]
Model = Annotated[Path, typer.Argument(metavar="MODEL", help="A translation model's folder.")]
_OUTPUT_HELP = "A new folder, or one that this command wrote."
OutputFolder = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help=_OUTPUT_HELP)]
OutputModel = Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help=_OUTPUT_HELP)]
OutputFile = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output."),
]
Json = Annotated[bool, typer.Option("--json", help="Print all figures as JSON.")]
Encoding = Annotated[
    str,
    typer.Option(
        metavar="NAME",
        help="The encoding of input files without a byte order mark, by its name in Python "
        "or on the web.",
    ),
]
Lang = Annotated[
    str | None,
    typer.Option(metavar="L", help="Language code, such as ar. Default: the file's ending."),
]
Plugins = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin",
        metavar="FILE",
        help="A Python file with segmenters, metrics or translators. Repeatable.",
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Set a segmenter's option or, for run and demo, a key of the experiment file. "
        "Repeatable.",
    ),
]
Memory = Annotated[
    str | None,
    typer.Option(
        metavar="SIZE", help="The most memory to use, such as 3G. Default: all that is free."
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Compute on this dask cluster.")
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="Seed of all random choices.")]
Threads = Annotated[
    int | None,
    typer.Option(
        min=1, metavar="N", help="Threads to use. Results do not depend on it. Default: all cores."
    ),
]
Tokenized = Annotated[
    bool,
    typer.Option(
        "--tokenized", help="Take tokens as they are: no tokenizing, case change or detokenizing."
    ),
]


def parse_settings(settings: list[str] | None) -> dict[str, str]:
    """The `--set` options by key. Values stay strings, for the receiver to validate."""
    for setting in settings or ():
        if "=" not in setting:
            raise SegkitError(f"--set {setting} has no value. Write --set {setting}=VALUE.")
    pairs = (setting.partition("=") for setting in settings or ())
    return {key.strip(): value for key, _, value in pairs}


def print_batches(batches: Iterable[Iterable[str]]) -> None:
    """Write lines to standard output, and flush after each batch for a waiting pipe."""
    for batch in batches:
        sys.stdout.write("".join(f"{line}\n" for line in batch))
        sys.stdout.flush()
