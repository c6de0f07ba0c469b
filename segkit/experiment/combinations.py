"""The stages that lead to a combination's translations."""

from collections.abc import Mapping

from segkit.combining.settings import CombinationSettings
from segkit.experiment.config import Experiment
from segkit.experiment.corpus import Corpora
from segkit.experiment.data_config import DEV
from segkit.experiment.stages.combining import Combine, TuneCombination
from segkit.experiment.stages.scoring import PickExamples
from segkit.experiment.stages.texts import TextStage
from segkit.experiment.systems import PlannedSystem
from segkit.experiment.training import part_of, run_name, run_seed
from segkit.text.language import plain_code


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
        self._lm_text = corpora.target_text()
        self._tunings = [self._tuned(run) for run in range(experiment.tuning.runs)]

    def entry(self) -> PlannedSystem:
        return PlannedSystem(self._outputs, bool(self._tunings), self._tunings)

    def _title(self, run: int) -> str:
        return run_name(self._name, run, self._experiment.tuning.runs)

    def _voters(self, split: str, run: int) -> dict[str, TextStage]:
        voters = {}
        for member, entry in self._members.items():
            runs = entry.outputs(split)
            for number in range(len(runs) if self._table.all_runs else 1):
                voter = f"{member}/{number + 1}" if number else member
                voters[voter] = runs[(run + number) % len(runs)]
        return voters

    def _tuned(self, run: int) -> TuneCombination:
        return TuneCombination(
            title=f"tune {self._title(run)}",
            voters=self._voters(DEV, run),
            n_best=self._table.n_best,
            lm_text=self._lm_text,
            settings=self._settings,
            references=self._corpus[DEV].references,
            seed=run_seed(self._experiment.seed, run),
        )

    def _outputs(self, split: str) -> list[TextStage]:
        return [self._combined(split, run) for run in range(self._experiment.repeats)]

    def _combined(self, split: str, run: int) -> Combine:
        voters, examples = self._voters(split, run), None
        if split in self._experiment.data.test:
            examples = PickExamples(
                title=f"score the members of {self._title(run)}, {split}",
                outputs={member: voters[member] for member in self._members},
                references=self._corpus[split].references,
                lang=plain_code(self._experiment.target),
            )
        return Combine(
            title=f"combine {self._title(run)}, {split}",
            name=f"the output of {self._name}",
            voters=voters,
            n_best=self._table.n_best,
            lm_text=self._lm_text,
            settings=self._settings,
            tuning=self._tunings[run] if self._tunings else None,
            examples=examples,
        )
