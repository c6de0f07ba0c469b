"""Stages that tune a combination and apply it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from segkit.combining.settings import CombinationSettings
from segkit.experiment.context import Context
from segkit.experiment.stage import ENGINE_CODE, Stage, stage
from segkit.experiment.stages.scoring import PickExamples
from segkit.experiment.stages.texts import TextStage, write_text
from segkit.experiment.stages.translating import N_BEST
from segkit.storage.files import read_json, write_json
from segkit.translation.settings import WEIGHTS_FILE

if TYPE_CHECKING:
    from segkit.combining.text import NBest, Outputs
    from segkit.combining.weights import CombinationWeights

_NETWORKS = "networks.json"


@stage
class _Combining(Stage):
    code = (*ENGINE_CODE, "segkit.combining", "segkit_combination")
    voters: dict[str, TextStage]
    n_best: int
    lm_text: TextStage | None
    settings: CombinationSettings

    def outputs(self, context: Context) -> "Outputs":
        return {name: voter.lines(context) for name, voter in self.voters.items()}

    def n_best_lists(self, context: Context) -> "NBest":
        files = {name: context.folder(voter) / N_BEST for name, voter in self.voters.items()}
        return {
            name: [found[: self.n_best] for found in read_json(file)]
            for name, file in files.items()
            if self.n_best > 1 and file.exists()
        }


@stage
class TuneCombination(_Combining):
    references: list[TextStage]
    seed: int

    def run(self, folder: Path, context: Context) -> None:
        from segkit.combining.consensus import tune_combination

        weights = tune_combination(
            self.outputs(context),
            [reference.lines(context) for reference in self.references],
            self.settings,
            n_best=self.n_best_lists(context),
            lm_text=self.lm_text.lines(context) if self.lm_text else None,
            seed=self.seed,
            threads=context.threads,
        )
        weights.save(folder / WEIGHTS_FILE)

    def weights(self, context: Context) -> "CombinationWeights":
        from segkit.combining.weights import CombinationWeights

        return CombinationWeights.load(context.folder(self) / WEIGHTS_FILE)


@stage
class Combine(_Combining, TextStage):
    tuning: TuneCombination | None
    examples: PickExamples | None
    """The lines whose networks it keeps, for the report."""

    def run(self, folder: Path, context: Context) -> None:
        from segkit.combining.consensus import apply_combination

        combined = apply_combination(
            self.outputs(context),
            self.tuning.weights(context) if self.tuning else self.settings,
            n_best=self.n_best_lists(context),
            lm_text=self.lm_text.lines(context) if self.lm_text else None,
            views=self.examples.examples(context) if self.examples else (),
            threads=context.threads,
        )
        write_text(folder, combined.lines)
        write_json(folder / _NETWORKS, combined.views)

    def networks(self, context: Context) -> dict[int, dict[str, Any]]:
        """By line, from 0."""
        return {view["line"] - 1: view for view in read_json(context.folder(self) / _NETWORKS)}
