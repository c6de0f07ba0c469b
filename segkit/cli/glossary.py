"""`segkit glossary`."""

from typing import Annotated

import typer

import segkit
from segkit.cli._options import Encoding, Lang, Threads, Tokenized, print_batches

app = typer.Typer()


@app.command()
def glossary(
    source: Annotated[str, typer.Argument(help="Source text, a sentence a line.")],
    target: Annotated[str, typer.Argument(help="Its translation, line by line.")],
    by: Annotated[
        str,
        typer.Option(
            metavar="ORDER",
            help="information: all pairs by mutual information. probability: each source word's "
            "translations.",
        ),
    ] = "information",
    words: Annotated[
        list[str] | None,
        typer.Option("--word", metavar="WORD", help="Only this source word. Repeatable."),
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(metavar="N", help="Most pairs in all, or by probability for each word."),
    ] = None,
    min_links: Annotated[
        float | None,
        typer.Option(metavar="N", help="Least expected links. Default: 5, by probability 0.5."),
    ] = None,
    source_lang: Lang = None,
    target_lang: Lang = None,
    tokenized: Tokenized = False,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """List a parallel text's word pairs that translate each other, in tab-separated columns."""
    entries = segkit.glossary(
        source,
        target,
        by=by,
        words=words or (),
        top=top,
        min_links=min_links,
        source_lang=source_lang,
        target_lang=target_lang,
        tokenized=tokenized,
        encoding=encoding,
        threads=threads,
    )
    rows = ("{}\t{}\t{:.2f}\t{:.3f}\t{:.1f}".format(*entry) for entry in entries)
    print_batches([["source\ttarget\tinformation\tprobability\tlinks"], rows])
