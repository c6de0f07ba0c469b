"""Find the best segmentation and combination for a corpus."""

from pathlib import Path
from typing import Annotated

import typer

import segkit
from segkit.cli import _options as shared
from segkit.cli.run import show_results

app = typer.Typer()

Lang = Annotated[str, typer.Option(metavar="L", help="A language code, and its files' ending.")]


@app.command(help=__doc__)
def auto(
    corpus: Annotated[
        Path,
        typer.Argument(
            metavar="CORPUS", help="A folder with train, dev and test, or one text to split."
        ),
    ],
    output: shared.OutputFolder,
    source_lang: Lang,
    target_lang: Lang,
    gold: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Annotated source words, to learn from.")
    ] = None,
    target_gold: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Annotated target words, to learn from.")
    ] = None,
    lm_text: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Further target-language text. Repeatable."),
    ] = None,
    minutes: Annotated[
        float, typer.Option(metavar="N", help="About how long to take on two cores.")
    ] = 5.0,
    metric: Annotated[
        str,
        typer.Option(metavar="M", help="What to choose and tune for: bleu, chrf, chrf++ or ter."),
    ] = "bleu",
    scheduler: shared.Scheduler = None,
    plugins: shared.Plugins = None,
    encoding: shared.Encoding = "utf-8",
    seed: shared.Seed = 0,
    threads: shared.Threads = None,
    memory: shared.Memory = None,
) -> None:
    show_results(
        lambda: segkit.auto(
            corpus,
            output,
            source_lang=source_lang,
            target_lang=target_lang,
            gold=gold,
            target_gold=target_gold,
            lm_text=lm_text or (),
            minutes=minutes,
            metric=metric,
            scheduler=scheduler,
            plugins=plugins,
            encoding=encoding,
            seed=seed,
            threads=threads,
            memory=memory,
        )
    )
