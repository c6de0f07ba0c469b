"""Checks the segmenters that an experiment names, and gives each a stage that fits it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from segkit.errors import SegkitError
from segkit.experiment.config import Experiment, Link, System
from segkit.experiment.context import Context, Recipe
from segkit.experiment.stage import Stage
from segkit.segmentation.pipeline import Preprocessor

_TOK = [Link(name="tok")]


class Fitted(NamedTuple):
    stage: Stage
    word_aligned: bool
    options: list[dict[str, Any]]
    """For each segmenter of the chain, its name and the value of every option."""


class Segmenters:
    def __init__(self, experiment: Experiment, context: Context) -> None:
        self._experiment, self._context = experiment, context

    def sources(self, name: str, system: System, lang: str, text: Stage) -> list[Fitted]:
        """A system's source segmenters: several for a lattice, none for bare translations."""
        chains = system.chains
        if system.segmented:
            return [self._fitted(name, _recipe(_TOK, {}, lang, tokenized=True), text)]
        use = "a lattice" if len(chains) > 1 else ""
        fitted = [
            self._fitted(
                name,
                _recipe(chain, system.options, lang),
                text,
                gold=system.gold,
                seed=system.seed,
                aligned_for=use,
            )
            for chain in chains
        ]
        if system.gold and not any(one.stage.files for one in fitted):
            raise SegkitError("its segmenter does not learn from gold. Remove that key.")
        if system.gold and system.gold == self._experiment.data.gold:
            raise SegkitError(
                "it would be measured on the gold that it learns from. Use two files."
            )
        return fitted

    def target(self, system: System, lang: str, text: Stage) -> Fitted:
        recipe = _recipe(system.target_segmenter or _TOK, {}, lang)
        return self._fitted("target", recipe, text, target=True)

    def _fitted(
        self,
        name: str,
        recipe: Recipe,
        text: Stage,
        *,
        gold: Path | None = None,
        seed: int = 0,
        **use: Any,
    ) -> Fitted:
        """Its stage depends only on what it learns from, so that systems can share it."""
        built = self._context.build(recipe)
        learns = {kind for step in built.steps if not step.folder for kind in step.learns_from}
        inputs: dict[str, Any] = {"text": text} if "text" in learns else {}
        if gold and "gold" in learns:
            inputs |= {"gold": gold, "encoding": self._experiment.data.encoding}
        if inputs:
            inputs["seed"] = self._experiment.seed + seed
        built.check(**use, gold_follows=bool(gold))
        recipe = replace(recipe, fingerprint=built.fingerprint())
        stage = Stage(f"fit {name}", "segmenting.fit", recipe=recipe, **inputs)
        self._context.programs[stage.key] = _programs(built)
        options = [{"name": step.name, **step.options()} for step in built.steps]
        return Fitted(stage, built.word_aligned, options)


def _recipe(
    chain: list[Link], options: Mapping[str, Any], lang: str, *, tokenized: bool = False
) -> Recipe:
    return Recipe([link.model_dump() for link in chain], options, lang, tokenized)


def _programs(built: Preprocessor) -> dict[str, Any]:
    named = [
        (key, getattr(step.segmenter, key))
        for step in built.steps
        for key in step.segmenter.program_options
    ]
    if len(dict(named)) < len(named):
        raise SegkitError("A chain can run one outside program. Call the others from a script.")
    return dict(named)
