"""List the words of a parallel text that translate each other."""

from typing import Annotated

import typer

import segkit
from segkit.cli import _options as shared

app = typer.Typer()


@app.command(help=__doc__)
def glossary(
    source: shared.SourceFile,
    target: shared.TargetFile,
    by: Annotated[
        str,
        typer.Option(
            metavar="ORDER",
            help="information ranks all pairs by mutual information. probability lists each "
            "source word's translations, with frequent words first.",
        ),
    ] = "information",
    words: Annotated[
        list[str] | None,
        typer.Option("--word", metavar="WORD", help="List only this source word. Repeatable."),
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="List only the first N pairs or, with --by probability, the first N of each word.",
        ),
    ] = None,
    min_links: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            help="The expected number of links that a pair needs. Default: 5, or 0.5 with --by "
            "probability.",
        ),
    ] = None,
    source_lang: shared.Lang = None,
    target_lang: shared.Lang = None,
    tokenized: shared.Tokenized = False,
    encoding: shared.Encoding = "utf-8",
    threads: shared.Threads = None,
) -> None:
    from segkit.text.cells import as_text

    def cell(word: str) -> str:
        """In a spreadsheet, a quote at the start of a cell would swallow the rows below."""
        return f"'{word}" if word.startswith('"') else as_text(word)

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
    rows = (
        f"{cell(entry.source)}\t{cell(entry.target)}\t{entry.information:.2f}\t"
        f"{entry.probability:.3f}\t{entry.links:.1f}"
        for entry in entries
    )
    shared.print_batches([["source\ttarget\tinformation\tprobability\tlinks"], rows])
