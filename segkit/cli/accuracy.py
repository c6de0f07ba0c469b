"""Score a segmenter against gold annotation.

For UD's Arabic files, add --set scheme=ud.
"""

import dataclasses
import json
from typing import Annotated

import typer

import segkit
from segkit.cli import _options as shared

app = typer.Typer()


@app.command(help=__doc__)
def accuracy(
    segmenter: shared.Segmenter,
    gold: Annotated[
        str,
        typer.Option(metavar="FILE", help="CoNLL-U, a list of words and morphs, or marked text."),
    ],
    train: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="The gold that it was trained on. Words that this lacks are also scored apart.",
        ),
    ] = None,
    errors: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many of the commonest errors to list.")
    ] = 10,
    as_json: shared.Json = False,
    lang: shared.Lang = None,
    settings: shared.Settings = None,
    plugins: shared.Plugins = None,
    encoding: shared.Encoding = "utf-8",
    threads: shared.Threads = None,
) -> None:
    result = segkit.accuracy(
        segmenter,
        gold,
        lang=lang,
        train=train,
        errors=errors,
        options=shared.parse_settings(settings),
        plugins=plugins,
        encoding=encoding,
        threads=threads,
    )
    if as_json:
        mistakes = {"errors": [mistake._asdict() for mistake in result.errors]}
        print(json.dumps(dataclasses.asdict(result) | mistakes, ensure_ascii=False))
        return
    judged = f"{result.compared} of {result.words:,} words"
    print(f"word accuracy      {result.word_accuracy:6.2f}  ({judged})")
    if result.compared == "boundaries":
        print(f"with spelling      {result.with_spelling:6.2f}")
    if result.unseen_accuracy is not None:
        print(f"unseen words       {result.unseen_accuracy:6.2f}  ({result.unseen_words:,} words)")
    elif result.unseen_words is None:
        print("unseen words            -  (give --train FILE)")
    print(f"segment precision  {result.precision:6.2f}")
    print(f"segment recall     {result.recall:6.2f}")
    print(f"segment F1         {result.f1:6.2f}")
    if result.morph_f1 is not None:
        print(f"morph F1           {result.morph_f1:6.2f}")
    if result.ud_words is not None:
        print(f"UD Words F1        {result.ud_words:6.2f}  (from raw text)")
    if result.ud_lemmas is not None:
        print(f"UD Lemmas F1       {result.ud_lemmas:6.2f}")
    if result.errors:
        print("\ncommonest errors\ntimes\tgold\tfound")
    for mistake in result.errors:
        print(f"{mistake.times}\t{mistake.gold}\t{mistake.found}")
