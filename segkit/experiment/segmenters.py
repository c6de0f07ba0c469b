"""Checks the segmenters that an experiment names, and gives each a stage that fits it."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from segkit.errors import SegkitError
from segkit.experiment.config import Experiment, System
from segkit.experiment.context import Context
from segkit.experiment.corpus import Task
from segkit.experiment.stages.segmenting import Fit, PreprocessorArguments
from segkit.experiment.stages.texts import TextStage
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.spec import Link

_TOK = [Link(name="tok")]


class Segmenters:
    def __init__(self, experiment: Experiment, context: Context) -> None:
        self._experiment, self.context = experiment, context

    def sources(self, name: str, system: System, task: Task) -> list[Fit]:
        """A system's source segmenters: several for a lattice, none for bare translations."""
        lang, (text, [translation]) = task.source, task.train
        if system.segmented:
            return [self._fit(name, _arguments(_TOK, {}, lang, tokenized=True), text)]
        fits = [
            self._fit(
                name,
                _arguments(chain, system.options, lang),
                text,
                translation=translation,
                gold=system.gold,
                seed=system.seed,
                in_lattice=len(system.chains) > 1,
            )
            for chain in system.chains
        ]
        if system.gold and not any(fit.gold for fit in fits):
            raise SegkitError("its segmenter does not learn from gold. Remove that key.")
        if system.gold and system.gold == self._experiment.data.gold:
            raise SegkitError(
                "it would be measured on the gold that it learns from. Use two files."
            )
        return fits

    def target(self, system: System, task: Task) -> Fit:
        arguments = _arguments(system.target_segmenter or _TOK, system.target_options, task.target)
        [own] = task.train.references
        fitted = partial(self._fit, "target", arguments, gold=system.target_gold, target=True)
        fit = fitted(own, translation=task.train.source)
        if task.lm_text and not fit.translation:
            fit = fitted(task.lm_text)
        if system.target_gold and not fit.gold:
            raise SegkitError("its target_segmenter does not learn from gold. Remove target_gold.")
        return fit

    def _fit(
        self,
        name: str,
        arguments: PreprocessorArguments,
        text: TextStage,
        *,
        translation: TextStage | None = None,
        gold: Path | None = None,
        seed: int = 0,
        target: bool = False,
        in_lattice: bool = False,
    ) -> Fit:
        """The stage depends only on what it learns from, so that systems can share it."""
        built = arguments.build(self.context)
        may_respell = bool(gold) or not built.reversible
        built.check(target=target, in_lattice=in_lattice, gold_follows=bool(gold))
        learns = {
            kind for runner in built.runners if not runner.folder for kind in runner.learns_from
        }
        gold = gold if "gold" in learns else None
        return Fit(
            title=f"fit {name}",
            arguments=arguments,
            fingerprint=built.fingerprint(),
            is_built_in=built.is_built_in,
            programs=_programs(built),
            word_aligned=built.word_aligned,
            options=[{"name": runner.name, **runner.options()} for runner in built.runners],
            text=text,
            translation=translation if "translation" in learns else None,
            gold=gold,
            must_join=target and may_respell,
            encoding=self._experiment.data.encoding if gold else None,
            seed=self._experiment.seed + seed if gold or "text" in learns else 0,
        )


def _arguments(
    chain: list[Link], options: Mapping[str, Any], lang: str, *, tokenized: bool = False
) -> PreprocessorArguments:
    return PreprocessorArguments([link.model_dump() for link in chain], options, lang, tokenized)


def _programs(built: Preprocessor) -> dict[str, Any]:
    named = [
        (key, getattr(runner.segmenter, key))
        for runner in built.runners
        for key in runner.segmenter.program_options
        if getattr(runner.segmenter, key)
    ]
    if len(dict(named)) < len(named):
        raise SegkitError("A chain can run one outside program. Call the others from a script.")
    return dict(named)
