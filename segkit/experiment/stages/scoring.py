"""Stages that rank a system's runs on dev, and compare all systems on a test set."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from segkit.evaluation.comparison import Comparison
from segkit.experiment.context import Context
from segkit.experiment.stage import ENGINE_CODE, Stage, stage
from segkit.experiment.stages.texts import TextStage
from segkit.metrics.built_in import DEFAULT_METRICS, METRICS
from segkit.segmentation.registry import load_registry
from segkit.storage.files import read_json, write_json

Run = TypeVar("Run")

SCORING_CODE = (*ENGINE_CODE, "segkit.evaluation")
_RANKING, _COMPARISON = "ranking.json", "comparison.json"


@stage
class _Scoring(Stage):
    code = SCORING_CODE
    references: list[TextStage]
    lang: str

    def reference_lines(self, context: Context) -> list[list[str]]:
        return [reference.lines(context) for reference in self.references]


@stage
class Rank(_Scoring):
    runs: list[TextStage]
    metric: str

    def run(self, folder: Path, context: Context) -> None:
        from segkit.evaluation.scoring import corpus_score

        references = self.reference_lines(context)
        scores = [
            float(corpus_score(run.lines(context), references, self.lang, self.metric))
            for run in self.runs
        ]
        order = sorted(
            range(len(scores)), key=lambda run: -METRICS[self.metric].style.sign * scores[run]
        )
        write_json(folder / _RANKING, {"metric": self.metric, "scores": scores, "order": order})

    def ranking(self, context: Context) -> dict[str, Any]:
        return dict(read_json(context.folder(self) / _RANKING))


def best_first(runs: Sequence[Run], rank: Rank | None, context: Context) -> list[Run]:
    return [runs[run] for run in rank.ranking(context)["order"]] if rank else list(runs)


@stage
class Compare(_Scoring):
    outputs: dict[str, list[TextStage]]
    ranks: dict[str, Rank | None]
    combinations: list[str]
    own_translation: TextStage | None
    """One that segkit made, which shows a short slip of a reference that the source did not."""
    headline_metric: str
    tuning_metric: str
    source: TextStage | None
    """Only the metrics of plugins may see it, so it is None where there are none."""
    seed: int

    @property
    def always_runs(self) -> bool:
        return self.source is not None

    def run(self, folder: Path, context: Context) -> None:
        from segkit.corpus.belonging import NamedText, check_references
        from segkit.evaluation.scoring import compare

        if self.own_translation:
            check_references(
                [NamedText(text.name, text.lines(context)) for text in self.references],
                NamedText(self.own_translation.name, self.own_translation.lines(context)),
            )
        systems = {
            name: [run.lines(context) for run in best_first(runs, self.ranks[name], context)]
            for name, runs in self.outputs.items()
        }
        plugin_metrics = load_registry(context.plugins).metrics()
        metrics = [self.headline_metric, *DEFAULT_METRICS, *plugin_metrics, self.tuning_metric]
        comparison = compare(
            systems,
            self.reference_lines(context),
            self.lang,
            metrics=list(dict.fromkeys(metrics)),
            plugin_metrics=plugin_metrics,
            source=self.source.lines(context) if self.source else (),
            combined=self.combinations,
            seed=self.seed,
            threads=context.threads,
        )
        write_json(folder / _COMPARISON, comparison.model_dump(mode="json"))

    def comparison(self, context: Context) -> Comparison:
        return Comparison.model_validate(read_json(context.folder(self) / _COMPARISON))
