"""Three ways from the source to the target language through a bridge (Banchs and others)."""

from functools import cached_property

from segkit.combining.recipe import FIRST_LEG, SECOND_LEG
from segkit.experiment.config import Pivot, System
from segkit.experiment.corpus import Corpora, Corpus, Split, Task
from segkit.experiment.data_config import DEV, TRAIN
from segkit.experiment.model_parts import ModelParts
from segkit.experiment.stages.combining import WriteManifest
from segkit.experiment.stages.texts import TextStage
from segkit.experiment.stages.training import JoinTables
from segkit.experiment.training import TrainedSystem, Trainer
from segkit.segmentation.spec import Link
from segkit.storage import formats
from segkit.translation.settings import LanguageModelSettings


class Legs:
    """The translators into and out of the bridge. Systems with equal settings share them."""

    def __init__(self, system: System, pivot: Pivot, corpora: Corpora, trainer: Trainer) -> None:
        self._system, self._corpora, self._trainer = system, corpora, trainer
        self._source, self._target = corpora.main.languages
        named = (corpora.by_name[name] for name in pivot.corpora)
        self._near, self._far = sorted(named, key=lambda one: self._source not in one.languages)
        [self._bridge] = set(self._near.languages) - {self._source}
        self.near = self._near.directed(TRAIN, self._source)
        """The training text from the source into the bridge."""
        self.far = self._far.directed(TRAIN, self._bridge)
        """The training text from the bridge into the target."""

    @cached_property
    def first(self) -> TrainedSystem:
        lm = LanguageModelSettings(order=self._system.lm.order)
        leg = self._system.model_copy(
            update={"target_segmenter": None, "target_options": {}, "target_gold": None, "lm": lm}
        )
        return self._tuned(leg, self._near, Task(self._source, self._bridge, self.near, None))

    @cached_property
    def second(self) -> TrainedSystem:
        plain: dict[str, object] = {"segmenter": [Link(name="tok")], "options": {}, "gold": None}
        lm_text = self._corpora.target_text() if self._system.common_lm else None
        task = Task(self._bridge, self._target, self.far, lm_text)
        return self._tuned(self._system.model_copy(update=plain), self._far, task)

    def _tuned(self, leg: System, corpus: Corpus, task: Task) -> TrainedSystem:
        untuned = self._trainer.trained(f"{task.source}-{task.target}", leg, task)
        return self._trainer.tuned(untuned, lambda: corpus.directed(DEV, task.source), leg.seed)

    def cascade(self, text: TextStage, run: int, what: str, n_best: int) -> TextStage:
        return self.second.translate(self.first.translate(text, run, what), run, what, n_best)

    def cascade_parts(self, run: int) -> ModelParts:
        legs = {FIRST_LEG: self.first.parts(run), SECOND_LEG: self.second.parts(run)}
        manifest = WriteManifest(title="list the legs of a cascade", format=formats.CASCADE)
        return ModelParts(manifest=manifest, inner=legs)

    def synthetic(self) -> Split:
        """The first training text, with its bridge side translated into the target."""
        what = f"the training text of {self._near.name}"
        return Split(self.near.source, [self.second.translate(self.near.references[0], 0, what)])

    def joined(self, name: str) -> TrainedSystem:
        model = JoinTables(title=f"train {name}", first=self.first.model, second=self.second.model)
        return TrainedSystem(name, model, [])
