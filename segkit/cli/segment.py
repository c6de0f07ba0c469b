"""Split or lemmatize the words of a text."""

from itertools import chain
from typing import Annotated, Literal

import typer

from segkit.cli import _options as shared

app = typer.Typer()


@app.command(help=__doc__)
def segment(
    segmenter: shared.Segmenter,
    file: shared.InputFile = "-",
    output: shared.OutputFile = None,
    lang: shared.Lang = None,
    settings: shared.Settings = None,
    plugins: shared.Plugins = None,
    tokenized: shared.Tokenized = False,
    fold: Annotated[
        bool,
        typer.Option(
            "--fold",
            help="Print tokens as the engine sees them: in lower case, and with one form of "
            "alef, of ya and of each digit.",
        ),
    ] = False,
    json: Annotated[
        bool, typer.Option("--json", help="Print each line as an array of each word's tokens.")
    ] = False,
    tags: Annotated[
        bool, typer.Option("--tags", help="Print each word's tag in place of its tokens.")
    ] = False,
    output_format: Annotated[
        Literal["marked", "subword-nmt", "sentencepiece", "conllu", "jsonl"],
        typer.Option(
            "--format",
            help="The first three formats mark the cuts in plain text. conllu and jsonl add "
            "lemmas and tags.",
        ),
    ] = "marked",
    encoding: shared.Encoding = "utf-8",
    threads: shared.Threads = None,
) -> None:
    from segkit.segmentation.api import segment_batches
    from segkit.segmentation.pipeline import Preprocessor
    from segkit.storage.text_output import check_output, write_lines
    from segkit.text.language import language_of

    preprocessor = Preprocessor(
        segmenter,
        language_of(file, lang),
        options=shared.parse_settings(settings),
        plugins=plugins,
        tokenized=tokenized,
        threads=threads,
    )
    batches = segment_batches(preprocessor, file, encoding, fold, json, tags, output_format)
    if output is None:
        shared.print_batches(batches)
    else:
        check_output(output, [file, segmenter])
        write_lines(output, chain.from_iterable(batches))
