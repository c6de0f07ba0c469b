"""Train n-gram language models, and score or order text."""

import json
from pathlib import Path
from typing import Annotated

import typer

import segkit
from segkit.cli import _options as shared

app = typer.Typer()
group = typer.Typer(help=__doc__, no_args_is_help=True)
app.add_typer(group, name="lm")

_Model = Annotated[
    Path, typer.Argument(metavar="MODEL", help="What lm train wrote, or any ARPA file.")
]


@group.command()
def train(
    text: Annotated[
        str, typer.Argument(metavar="TEXT", help="Text, a sentence a line; - is standard input.")
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The model to write. It is an ARPA file if the name ends in .arpa or .arpa.gz.",
        ),
    ],
    order: Annotated[int, typer.Option(metavar="N", help="Words in the longest n-grams.")] = 5,
    lang: shared.Lang = None,
    tokenized: shared.Tokenized = False,
    encoding: shared.Encoding = "utf-8",
) -> None:
    """Estimate an interpolated modified Kneser-Ney model."""
    segkit.lm_train(text, output, order=order, lang=lang, tokenized=tokenized, encoding=encoding)


@group.command()
def score(
    model: _Model,
    text: shared.InputFile = "-",
    lines: Annotated[
        bool, typer.Option("--lines", help="Print each line's log10 probability instead.")
    ] = False,
    as_json: shared.Json = False,
    tokenized: shared.Tokenized = False,
    encoding: shared.Encoding = "utf-8",
) -> None:
    """Print a text's perplexity and unknown-word rate."""
    found = segkit.lm_score(model, text, tokenized=tokenized, encoding=encoding)
    if as_json:
        print(json.dumps(vars(found)))
    elif lines:
        shared.print_batches([("" if total is None else f"{total:.4f}" for total in found.lines)])
    else:
        print(f"Perplexity: {found.perplexity:.3f}")
        print(f"Perplexity without unknown words: {found.perplexity_without_unknown:.3f}")
        print(f"Unknown words: {found.unknown_words} of {found.words} ({found.unknown_rate:.2f}%)")


@group.command()
def unscramble(
    model: _Model,
    text: shared.InputFile = "-",
    beam: Annotated[
        int,
        typer.Option(metavar="N", help="How many partial orders the search keeps at each length."),
    ] = 1000,
    tokenized: shared.Tokenized = False,
    encoding: shared.Encoding = "utf-8",
    threads: shared.Threads = None,
) -> None:
    """Put each line's words into their likeliest order."""
    lines = segkit.lm_unscramble(
        model, text, beam=beam, tokenized=tokenized, encoding=encoding, threads=threads
    )
    shared.print_batches([lines])
