"""Stages that rank a system's runs on dev, and compare all systems on a test set."""

from pathlib import Path

from segkit.evaluation import comparing
from segkit.evaluation.comparison import METRICS
from segkit.experiment.context import Context
from segkit.experiment.stages import COMPARISON, EXAMPLES, RANKING
from segkit.experiment.stages.texts import text_of
from segkit.storage import read_json, write_json


def rank(
    folder: Path, _: Context, runs: list[Path], references: list[Path], lang: str, metric: str
) -> None:
    wanted = list(map(text_of, references))
    scores = [float(comparing.corpus_score(text_of(run), wanted, lang, metric)) for run in runs]
    order = sorted(range(len(runs)), key=lambda run: -METRICS[metric].sign * scores[run])
    write_json(folder / RANKING, {"metric": metric, "scores": scores, "order": order})


def pick(
    folder: Path, context: Context, outputs: dict[str, Path], references: list[Path], lang: str
) -> None:
    """The lines on which a combination's members differ most, by the report's own measure."""
    systems = {name: [text_of(output)] for name, output in outputs.items()}
    wanted = list(map(text_of, references))
    comparison = comparing.compare(systems, wanted, lang, metrics=["chrf"], threads=context.threads)
    write_json(folder / EXAMPLES, [example.index for example in comparison.examples])


def best_first(runs: list[Path], ranking: Path | None) -> list[Path]:
    return [runs[run] for run in read_json(ranking / RANKING)["order"]] if ranking else runs


def compare(
    folder: Path,
    context: Context,
    outputs: dict[str, list[Path]],
    rankings: dict[str, Path | None],
    references: list[Path],
    combined: list[str],
    lang: str,
    seed: int,
) -> None:
    systems = {
        name: list(map(text_of, best_first(runs, rankings[name]))) for name, runs in outputs.items()
    }
    wanted = list(map(text_of, references))
    comparison = comparing.compare(
        systems, wanted, lang, combined=combined, seed=seed, threads=context.threads
    )
    write_json(folder / COMPARISON, comparison.model_dump(mode="json"))
