"""Describe, clean and filter corpora."""

import json
from typing import Annotated

import typer

import segkit
from segkit.cli import _options as shared

app = typer.Typer()
group = typer.Typer(help=__doc__, no_args_is_help=True)
app.add_typer(group, name="corpus")


@group.command()
def stats(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="Training text first, then test sets.")
    ],
    segmenters: Annotated[
        list[str] | None,
        typer.Option(
            "--segmenter",
            metavar="S",
            help="A segmenter to describe the files with. Repeatable. Default: tok.",
        ),
    ] = None,
    gold: Annotated[
        str | None, typer.Option(metavar="FILE", help="Annotated words to compare the cuts with.")
    ] = None,
    lang: shared.Lang = None,
    settings: shared.Settings = None,
    plugins: shared.Plugins = None,
    tokenized: shared.Tokenized = False,
    as_json: shared.Json = False,
    encoding: shared.Encoding = "utf-8",
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
) -> None:
    """Count tokens, types and unknown words.

    Each file is compared with the first of its language.
    """
    from segkit.report.tables import corpus_table

    described = segkit.corpus_stats(
        files,
        segmenters=segmenters or ["tok"],
        gold=gold,
        lang=lang,
        options=shared.parse_settings(settings),
        plugins=plugins,
        tokenized=tokenized,
        encoding=encoding,
        seed=seed,
        threads=threads,
    )
    if as_json:
        rows = [{"file": file, "segmenter": name, **dict(own)} for file, name, own in described]
        print(json.dumps(rows, ensure_ascii=False, indent=1))
    else:
        print(corpus_table(described))


@group.command()
def clean(
    source: shared.SourceFile,
    target: shared.TargetFile,
    output: shared.OutputFolder,
    max_words: Annotated[
        int,
        typer.Option(
            metavar="N", help="Leave out a pair if either side has more tokens than this."
        ),
    ] = 100,
    max_ratio: Annotated[
        float,
        typer.Option(
            metavar="R",
            help="Leave out a pair if one side is more than R times as long as the other.",
        ),
    ] = 9,
    source_lang: shared.Lang = None,
    target_lang: shared.Lang = None,
    tokenized: shared.Tokenized = False,
    encoding: shared.Encoding = "utf-8",
) -> None:
    """Leave out pairs that are empty, too long or lopsided."""
    cleaning = segkit.corpus_clean(
        source,
        target,
        output,
        max_words=max_words,
        max_ratio=max_ratio,
        source_lang=source_lang,
        target_lang=target_lang,
        tokenized=tokenized,
        encoding=encoding,
    )
    typer.echo(cleaning, err=True)


@group.command("filter")
def filter_pairs(
    source: shared.SourceFile,
    target: shared.TargetFile,
    output: shared.OutputFolder,
    keep: Annotated[
        float,
        typer.Option(metavar="N", help="How many pairs to keep. A number below 1 is a share."),
    ] = 0.7,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="The filter: lm, lexicon or random.")
    ] = "lm",
    lm_text: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Good target-language text for the lm filter to learn from. Default: TARGET "
            "itself.",
        ),
    ] = None,
    tokenized: shared.Tokenized = False,
    encoding: shared.Encoding = "utf-8",
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
) -> None:
    """Keep the best pairs of each length."""
    rows = segkit.corpus_filter(
        source,
        target,
        output,
        keep,
        method=method,
        lm_text=lm_text,
        tokenized=tokenized,
        encoding=encoding,
        seed=seed,
        threads=threads,
    )
    typer.echo(f"Kept {len(rows):,} pairs.", err=True)
