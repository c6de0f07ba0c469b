"""The systems that are worth trying, in the order of their promise."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from segkit.errors import SegkitError
from segkit.experiment.context import Context
from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.registry import BUILT_IN, load_registry
from segkit.segmentation.runner import learns_from

Chain = tuple["Choice", ...]

_FIRST = ("crf", "bilingual", "morfessor", "unigram", "stem", "truncate", "hmm", "bpe", "lemma")
"""These built-in segmenters win or help most often. Outside ones come before them all."""
_REFINERS = ("bilingual", "stem", "morfessor", "bpe")
"""They may follow another segmenter in a chain."""


class Choice(NamedTuple):
    """A segmenter with its options."""

    name: str
    options: str = "{}"
    """As JSON, so that choices can be keys."""
    gold: Path | None = None
    may_be_refined: bool = False
    """Whether it splits by grammar or gold, and so leaves stems that another can split."""

    @property
    def label(self) -> str:
        values = (f"{key}={value}" for key, value in json.loads(self.options).items())
        return "-".join([self.name, *values, *["gold"] * bool(self.gold)]).replace("/", "_")

    @property
    def written(self) -> str | dict[str, Any]:
        options = json.loads(self.options)
        return {"name": self.name, "options": options} if options else self.name


TOK: Chain = (Choice("tok"),)


class Candidate(NamedTuple):
    sources: tuple[Chain, ...] = (TOK,)
    """Several make a lattice."""
    target: Chain = TOK
    model: str = "phrase"

    @property
    def label(self) -> str:
        """A name for its row."""
        parts = [",".join(map(_chain_label, self.sources))]
        if self.target != TOK:
            parts.append(f"to {_chain_label(self.target)}")
        return " ".join(parts + [self.model] * (self.model != "phrase"))[:150]

    @property
    def in_words(self) -> str:
        *others, last = (" followed by ".join(one.label for one in own) for own in self.sources)
        source = f"a lattice of {', '.join(others)} and {last}" if others else last
        words = f"{source} on the source"
        if self.target != TOK:
            words += f" and {_chain_label(self.target)} on the target"
        if self.model != "phrase":
            words += f", with the {self.model} model"
        return words

    @property
    def table(self) -> dict[str, Any]:
        """As it stands in an experiment file."""
        chains = list(map(_written, self.sources))
        table = {"segmenter": chains[0] if len(chains) == 1 else {"lattice": chains}}
        if self.target != TOK:
            table["target_segmenter"] = _written(self.target)
        if self.model != "phrase":
            table["model"] = self.model
        for key, choices in (("gold", chain(*self.sources)), ("target_gold", self.target)):
            if gold := next((choice.gold for choice in choices if choice.gold), None):
                table[key] = str(gold)
        return table


def _chain_label(choices: Chain) -> str:
    return "+".join(choice.label for choice in choices)


def _written(choices: Chain) -> Any:
    return choices[0].written if len(choices) == 1 else [choice.written for choice in choices]


def choices_for(lang: str, gold: Path | None, context: Context, *, target: bool) -> list[Choice]:
    """Every segmenter that fits, with its best options; then each with its second best, and on."""
    entries = load_registry(context.plugins).entries

    def promise(name: str) -> tuple[bool, int, str]:
        is_built_in = entries[name][0].origin == BUILT_IN
        return is_built_in, _FIRST.index(name) if name in _FIRST else len(_FIRST), name

    names = sorted(entries.keys() - {"tok"}, key=promise)
    by_name = [list(_usable(name, lang, gold, context, target)) for name in names]
    return [choice for choice in chain(*zip_longest(*by_name)) if choice]


def warn_of_missing_packages(context: Context) -> None:
    """Only for segmenters that learn from raw text, which the search would try in any language."""
    lacking = {
        name: missing
        for name, (entry, *_) in load_registry(context.plugins).entries.items()
        if learns_from(entry.segmenter)[:1] == ("text",)
        and (missing := [own for own in entry.segmenter.requires if not find_spec(own)])
    }
    if lacking:
        packages = " ".join(sorted(set().union(*lacking.values())))
        logging.getLogger("segkit").warning(
            f"The search leaves out {', '.join(sorted(lacking))}. To include them, run: "
            f"pip install {packages}"
        )


def _usable(
    name: str, lang: str, gold: Path | None, context: Context, target: bool
) -> Iterator[Choice]:
    try:
        [runner] = Preprocessor(name, lang, plugins=context.plugins).runners
    except SegkitError:  # It serves another language, or needs an option or a package.
        return
    with runner.blamed("to list the options that are worth trying"):
        wanted = runner.segmenter.worth_trying()
    for options in wanted:
        for own_gold in dict.fromkeys([gold, None]):
            with suppress(SegkitError):
                built = Preprocessor(name, lang, options=options, plugins=context.plugins)
                kinds = built.runners[0].learns_from
                if own_gold and "gold" not in kinds:
                    continue
                built.check(target=target, gold_follows=bool(own_gold))
                # A target side overrules the options that would lose letters.
                if options.items() <= built.runners[0].options().items():
                    is_splitter = built.runners[0].segmenter.reversible and kinds[:1] != ("text",)
                    yield Choice(name, json.dumps(options), own_gold, is_splitter)
                if own_gold:
                    break


def derived(ranked: Sequence[Candidate], choices: Sequence[Choice]) -> Iterator[Candidate]:
    """Chains, lattices and pairs of the candidates that did best, which are given first."""
    sources = [one.sources[0] for one in ranked if one.target == TOK and one.sources != (TOK,)]
    names = [own[0].name for own in sources]
    sources = [sources[names.index(name)] for name in dict.fromkeys(names)]
    targets = [one.target for one in ranked if one.target != TOK][:3]
    refiners = [one for one in choices if one.name in _REFINERS and one.options == "{}"]
    splitters = [own for own in sources if own[0].may_be_refined][:2]
    both_sides = [Candidate((source,), target) for source in sources[:3] for target in targets]
    chains = [Candidate(((*first, refiner),)) for first in splitters for refiner in refiners]
    lattices = [Candidate((*sources[:size], TOK)) for size in (2, 1) if len(sources) >= size]
    tuples = [one._replace(model="tuple") for one in ranked[:2]]
    return (one for one in chain(*zip_longest(both_sides, chains, lattices, tuples)) if one)
