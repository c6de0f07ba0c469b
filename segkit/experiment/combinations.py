"""The stages that lead to a combination's translations."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from segkit.combining.recipe import Recipe, member_folder
from segkit.combining.settings import CombinationSettings
from segkit.experiment.config import Experiment
from segkit.experiment.corpus import Corpora
from segkit.experiment.data_config import DEV
from segkit.experiment.model_parts import ModelParts
from segkit.experiment.stages.combining import Combine, LearnText, TuneCombination, WriteManifest
from segkit.experiment.stages.texts import TextStage
from segkit.experiment.systems import PlannedSystem
from segkit.experiment.training import part_of, run_name, run_seed
from segkit.storage import formats

Item = TypeVar("Item")


class Combiner:
    """Its run N combines run N of each member, and is tuned anew."""

    def __init__(
        self,
        name: str,
        experiment: Experiment,
        corpora: Corpora,
        systems: Mapping[str, PlannedSystem],
    ) -> None:
        self._name, self._experiment, self._corpus = name, experiment, corpora.main
        self._table = experiment.combinations[name]
        self._members = {member: systems[member] for member in self._table.systems}
        self._settings = part_of(self._table, CombinationSettings)
        text = corpora.target_text() if self._settings.method_record.mixes_words else None
        self._text_model = LearnText(title="learn the target text", text=text) if text else None
        self._tunings = [self._tuned(run) for run in range(experiment.tuning.runs)]

    def entry(self) -> PlannedSystem:
        folders = list(map(self._parts, range(self._experiment.repeats)))
        return PlannedSystem(self._outputs, bool(self._tunings), self._tunings, folders=folders)

    def _parts(self, run: int) -> ModelParts:
        """Only the weights, if segkit cannot run some member on raw text."""
        tuning, systems = self._tunings[run] if self._tunings else None, self._experiment.systems
        if not all(own.folders and systems[name].is_own for name, own in self._members.items()):
            return ModelParts(tuning=tuning)
        voters = self._of_voters(lambda entry: entry.folders, run)
        recipe = Recipe(
            members=[
                (voter, self._experiment.longest_list(voter.split("/")[0])) for voter in voters
            ],
            n_best=self._table.n_best,
            settings=self._settings,
            is_tuned=bool(tuning),
            has_text_model=bool(self._text_model),
        )
        manifest = WriteManifest(
            title=f"list the members of {self._name}",
            format=formats.COMBINED_MODEL,
            recipe=recipe,
            text_model=self._text_model,
        )
        inner = {member_folder(number): parts for number, parts in enumerate(voters.values())}
        return ModelParts(tuning=tuning, manifest=manifest, inner=inner)

    def _title(self, run: int) -> str:
        return run_name(self._name, run, self._experiment.tuning.runs)

    def _voters(self, split: str, run: int) -> dict[str, TextStage]:
        return self._of_voters(lambda entry: entry.outputs(split), run)

    def _of_voters(
        self, of_runs: Callable[[PlannedSystem], list[Item]], run: int
    ) -> dict[str, Item]:
        voters = {}
        for member, entry in self._members.items():
            runs = of_runs(entry)
            for number in range(len(runs) if self._table.all_runs else 1):
                voter = f"{member}/{number + 1}" if number else member
                voters[voter] = runs[(run + number) % len(runs)]
        return voters

    def _tuned(self, run: int) -> TuneCombination:
        return TuneCombination(
            title=f"tune {self._title(run)}",
            voters=self._voters(DEV, run),
            n_best=self._table.n_best,
            text_model=self._text_model,
            settings=self._settings,
            references=self._corpus[DEV].references,
            seed=run_seed(self._experiment.seed, run),
        )

    def _outputs(self, split: str) -> list[TextStage]:
        return [self._combined(split, run) for run in range(self._experiment.repeats)]

    def _combined(self, split: str, run: int) -> Combine:
        return Combine(
            title=f"combine {self._title(run)}, {split}",
            name=f"the output of {self._name}",
            voters=self._voters(split, run),
            n_best=self._table.n_best,
            text_model=self._text_model,
            settings=self._settings,
            tuning=self._tunings[run] if self._tunings else None,
            keeps_networks=split in self._experiment.data.test,
        )
