"""Stages that tune a combination and apply it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from segkit.combining.recipe import Recipe
from segkit.combining.settings import CombinationSettings
from segkit.experiment.context import Context
from segkit.experiment.stage import ENGINE_CODE, Stage, stage
from segkit.experiment.stages.texts import TextStage, write_text
from segkit.experiment.stages.training import MODEL
from segkit.experiment.stages.translating import N_BEST
from segkit.storage.files import read_packed_json, write_packed_json
from segkit.storage.folders import write_manifest
from segkit.storage.formats import Format
from segkit.translation.settings import WEIGHTS_FILE

if TYPE_CHECKING:
    from segkit.combining.text import NBest, Outputs
    from segkit.combining.text_model import TextModel
    from segkit.combining.weights import CombinationWeights

_NETWORKS = "networks.json.zst"
_MOST_NETWORKS = 10_000


_COMBINING_CODE = (*ENGINE_CODE, "segkit.combining", "segkit_combination")


@stage
class LearnText(Stage):
    code = _COMBINING_CODE
    text: TextStage

    def run(self, folder: Path, context: Context) -> None:
        from segkit.combining.text_model import TextModel

        TextModel.learn(self.text.lines(context)).save(folder)


@stage
class WriteManifest(Stage):
    """That of a model which is made of other models."""

    code = _COMBINING_CODE
    format: Format
    recipe: Recipe | None = None
    text_model: LearnText | None = None

    def run(self, folder: Path, context: Context) -> None:
        details = self.recipe.model_dump(mode="json") if self.recipe else {}
        checksums = context.finished[self.text_model.id].checksums if self.text_model else {}
        (folder / MODEL).mkdir()
        write_manifest(folder / MODEL, self.format, **details, checksums=checksums)


@stage
class _Combining(Stage):
    code = _COMBINING_CODE
    voters: dict[str, TextStage]
    n_best: int
    text_model: LearnText | None
    settings: CombinationSettings

    def outputs(self, context: Context) -> "Outputs":
        return {name: voter.lines(context) for name, voter in self.voters.items()}

    def load_text_model(self, context: Context) -> "TextModel | None":
        from segkit.combining.text_model import TextModel

        return TextModel.load(context.folder(self.text_model)) if self.text_model else None

    def n_best_lists(self, context: Context) -> "NBest":
        files = {name: context.folder(voter) / N_BEST for name, voter in self.voters.items()}
        return {
            name: [found[: self.n_best] for found in read_packed_json(file)]
            for name, file in files.items()
            if self.n_best > 1 and file.exists()
        }


@stage
class TuneCombination(_Combining):
    references: list[TextStage]
    seed: int

    def run(self, folder: Path, context: Context) -> None:
        from segkit.combining.tuning import tune_combination

        weights = tune_combination(
            self.outputs(context),
            [reference.lines(context) for reference in self.references],
            self.settings,
            n_best=self.n_best_lists(context),
            text_model=self.load_text_model(context),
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
    keeps_networks: bool
    """For the report, which chooses its sentences later."""

    def run(self, folder: Path, context: Context) -> None:
        from segkit.combining.consensus import apply_combination

        combined = apply_combination(
            self.outputs(context),
            self.tuning.weights(context) if self.tuning else self.settings,
            n_best=self.n_best_lists(context),
            text_model=self.load_text_model(context),
            views=range(_MOST_NETWORKS if self.keeps_networks else 0),
            threads=context.threads,
        )
        write_text(folder, combined.lines)
        write_packed_json(folder / _NETWORKS, combined.views)

    def networks(self, context: Context) -> dict[int, dict[str, Any]]:
        """By line, from 0."""
        return {
            view["line"] - 1: view for view in read_packed_json(context.folder(self) / _NETWORKS)
        }
