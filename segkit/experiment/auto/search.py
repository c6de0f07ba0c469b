"""Tries many candidates briefly, and fully tunes the few that are best alone or together."""

import logging
import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from segkit.combining.members import MemberChoice
from segkit.errors import SegkitError
from segkit.evaluation.scoring import corpus_score
from segkit.experiment.auto.budget import Budget, TextSize
from segkit.experiment.auto.candidates import Candidate, choices_for, derived
from segkit.experiment.config import Experiment, System
from segkit.experiment.corpus import Split
from segkit.experiment.data_config import DEV, TEST, TRAIN
from segkit.experiment.loading import Loaded
from segkit.experiment.plan import Plan, describe_system
from segkit.experiment.runner import Runner
from segkit.experiment.stage import Stage, with_needs
from segkit.experiment.stages.texts import TextStage
from segkit.experiment.stages.translating import TryOut
from segkit.metrics.built_in import METRICS
from segkit.report.content import Search, Trial
from segkit.text.language import plain_code
from segkit.text.reader import read_lines
from segkit.text.scripts import has_unspaced
from segkit.translation.settings import TuningSettings

BASELINE, BEST, COMBINED = "tok", "best", "combined"
_SHARE_OF_DERIVED = 0.25
_NEARLY = 0.997
"""Tuning can give a weak member few votes, so one that costs so little merit stays."""
_POORER_SIDE = 0.75
"""A side with less than this share of the other's word types gets few trials."""

_log = logging.getLogger("segkit")


def _word_types(lines: Sequence[str]) -> float:
    """Text without spaces needs a segmenter most, however few its words seem."""
    if sum(map(has_unspaced, lines)) > len(lines) / 2:
        return math.inf
    return len(set(" ".join(lines).split()))


class Searcher:
    """`base` is an experiment file's content without its systems. Only dev decides anything."""

    def __init__(
        self, base: dict[str, Any], gold: Mapping[str, Path | None], runner: Runner
    ) -> None:
        self._base, self._gold, self._runner, self._context = base, gold, runner, runner.context
        self._metric, self._lang = base["metric"], plain_code(base["target"])
        self._sign = METRICS[self._metric].style.sign
        self._tried: dict[Candidate, list[str]] = {}
        self._tuned: dict[Candidate, list[str]] = {}
        self._failed: dict[Candidate, str] = {}
        self._scores: dict[tuple[str, int], float] = {}
        plan = self._plan([Candidate()])[1]
        self._sets = {name: self._read(plan.corpora.main[name]) for name in (TRAIN, DEV, TEST)}
        plan.check_texts([], runner)

    def _plan(self, candidates: Sequence[Candidate], **shared: Any) -> tuple[Experiment, Plan]:
        """They all stand in a combination, so that their stages are those of the final run."""
        systems = {one.label: one.table | shared for one in candidates}
        content = self._base | {"systems": systems, "combinations": {COMBINED: list(systems)}}
        experiment = Experiment.model_validate(content)
        return experiment, Plan(Loaded(experiment, {}, self._context.root), self._context)

    def _read(self, split: Split) -> list[list[str]]:
        for text in (split.source, *split.references):
            self._runner.fetch_at_once(text)
        return [text.lines(self._context) for text in (split.source, *split.references)]

    def budget(self, minutes: float) -> Budget:
        sizes = (
            TextSize(len(source), sum(map(len, chain(source, target))))
            for source, target, *_ in self._sets.values()
        )
        encoding = self._base["data"]["encoding"]
        gold = (read_lines(file, encoding, raw=True) for file in self._gold.values() if file)
        train, dev, test = sizes
        return Budget.of(minutes, train, dev, test, sum(map(len, gold)))

    def run(self, budget: Budget) -> tuple[dict[str, Any], Search]:
        """The content of the experiment file to run, and an account of the search."""
        _log.info("Trying %d candidates, and then tuning %d.", budget.trials, budget.finalists)
        sources, targets = (
            choices_for(self._base[side], self._gold[side], self._context, target=side == "target")
            for side in ("source", "target")
        )
        singles = self._in_turn(
            [Candidate(((one,),)) for one in sources], [Candidate(target=(one,)) for one in targets]
        )
        room = budget.trials - int(_SHARE_OF_DERIVED * budget.trials)
        self._try([Candidate(), *singles[: room - 1]], budget)
        further = dict.fromkeys(chain(derived(self._ranked(), sources), singles[room - 1 :]))
        self._try(islice(further, budget.trials - len(self._tried)), budget)
        self._tune(self._finalists(budget.finalists))
        best = max(self._tuned, key=lambda one: self._sign * self._score(self._tuned[one]))
        members = self._members(best)
        systems = {BASELINE: Candidate().table, BEST: best.table}
        systems |= {one.label: one.table for one in members[1:]}
        combined = [BEST, *(one.label for one in members[1:])]
        content = self._base | {"systems": systems, "combinations": {COMBINED: combined}}
        untried = [one for one in further if one not in self._tried | self._failed]
        return content, self._account(best, members, untried, budget)

    def _in_turn(self, sources: list[Candidate], targets: list[Candidate]) -> list[Candidate]:
        """The side with more word types gets more of the first places."""
        source, target = map(_word_types, self._sets[TRAIN])
        rich, poor = (sources, targets) if source >= target else (targets, sources)
        step = 6 if min(source, target) < _POORER_SIDE * max(source, target) else 1
        turns = zip_longest(*(rich[first::step] for first in range(step)), poor)
        return [one for one in chain(*turns) if one]

    def _try(self, candidates: Iterable[Candidate], budget: Budget) -> None:
        shared = {}
        if budget.trial_pairs:
            shared["filter"] = {"method": "random", "keep": budget.trial_pairs}
        stages: dict[Candidate, TextStage] = {}
        for one in candidates:
            try:
                stages[one] = self._trial(one, shared)
            except SegkitError as error:
                self._fail(one, error)
        self._tried |= self._outputs(stages)

    def _trial(self, candidate: Candidate, shared: Mapping[str, Any]) -> TryOut:
        experiment, plan = self._plan([candidate], **shared)
        [(name, system)] = experiment.systems.items()
        model = plan.systems.trainer.training(name, system, plan.systems.task(name, system))
        dev = plan.corpora.main[DEV]
        return TryOut(
            title=f"try {name}",
            name=f"the translation by {name}",
            sources=model.sources,
            target=model.target,
            settings=model.settings,
            dev=model.segment(dev.source),
            references=list(map(model.target_segmenter.segment, dev.references)),
            tuning=TuningSettings(metric=self._metric, rounds=1),
        )

    def _tune(self, finalists: Sequence[Candidate]) -> None:
        experiment, plan = self._plan(finalists)
        entries = (plan.systems.entry(*named) for named in experiment.systems.items())
        stages = {one: own.outputs(DEV)[0] for one, own in zip(finalists, entries, strict=True)}
        self._tuned = self._outputs(stages)

    def _outputs(self, stages: Mapping[Candidate, TextStage]) -> dict[Candidate, list[str]]:
        """A candidate that fails, as with too small a vocabulary, does not stop the others."""
        try:
            self._compute(stages.values())
        except SegkitError:
            for one, stage in stages.items():
                try:
                    self._compute([stage])
                except SegkitError as error:
                    self._fail(one, error)
        finished = {one: stage for one, stage in stages.items() if self._context.has(stage)}
        return {one: stage.lines(self._context) for one, stage in finished.items()}

    def _compute(self, goals: Iterable[Stage]) -> None:
        self._runner.compute(self._runner.missing(with_needs(goals, skip=self._context.has)))

    def _fail(self, candidate: Candidate, error: SegkitError) -> None:
        if candidate == Candidate() or isinstance(error.__cause__, OSError | MemoryError):
            raise error
        self._failed[candidate] = str(error.__cause__ or error)
        _log.warning(f"{candidate.label} is left out. {self._failed[candidate]}")

    def _score(self, lines: list[str], metric: str | None = None) -> float:
        key = metric or self._metric, id(lines)
        if key not in self._scores:
            self._scores[key] = corpus_score(lines, self._sets[DEV][1:], self._lang, key[0])
        return self._scores[key]

    def _ranked(self) -> list[Candidate]:
        """Several metrics together depend less on luck than one does."""

        def merit(candidate: Candidate) -> float:
            lines = self._tried[candidate]
            return (
                self._sign * self._score(lines)
                + self._score(lines, "bleu")
                + self._score(lines, "chrf")
            )

        return sorted(self._tried, key=merit, reverse=True)

    def _choice(self, outputs: Mapping[Candidate, list[str]]) -> MemberChoice:
        named = {one.label: lines for one, lines in outputs.items()}
        return MemberChoice(named, self._sets[DEV][1:], by_letters=self._metric.startswith("chrf"))

    def _finalists(self, count: int) -> list[Candidate]:
        """The baseline, the best quarter, and those that add most to them."""
        ranked = {one.label: one for one in self._ranked() if one != Candidate()}
        choice = self._choice({one: self._tried[one] for one in ranked.values()})
        labels = choice.extended(list(ranked)[: (count + 2) // 4], count - 1)
        return [Candidate(), *map(ranked.__getitem__, labels)]

    def _members(self, best: Candidate) -> list[Candidate]:
        """As many as raise the merit, in the order of what they add, and at least three."""
        choice, by_label = self._choice(self._tuned), {one.label: one for one in self._tuned}
        labels = choice.extended([best.label], len(by_label))
        sizes = range(min(3, len(labels)), len(labels) + 1)
        highest = max(choice.merit(labels[:size]) for size in sizes)
        size = max(size for size in sizes if choice.merit(labels[:size]) >= _NEARLY * highest)
        return [by_label[label] for label in labels[:size]]

    def _account(
        self, best: Candidate, members: list[Candidate], untried: list[Candidate], budget: Budget
    ) -> Search:
        def described(candidate: Candidate) -> str:
            return describe_system(System.model_validate(candidate.table))

        def trial(candidate: Candidate, outcome: str) -> Trial:
            briefly, tuned = (
                self._score(own[candidate]) if candidate in own else None
                for own in (self._tried, self._tuned)
            )
            return Trial(
                description=described(candidate), trial=briefly, tuned=tuned, outcome=outcome
            )

        outcomes = dict.fromkeys(self._ranked(), "dropped after its trial")
        outcomes |= dict.fromkeys(self._tuned, "adds nothing to the combination")
        outcomes |= dict.fromkeys(members, "member of the combination")
        outcomes[best] = "best single system"
        outcomes |= dict.fromkeys(untried, "not tried in this time")
        outcomes |= {one: f"failed: {why}" for one, why in self._failed.items()}
        label = METRICS[self._metric].style.label
        best_score, baseline = (self._score(self._tuned[one]) for one in (best, Candidate()))
        sample = f" on {budget.trial_pairs:,} of the training pairs" if budget.trial_pairs else ""
        summary = [
            f"segkit tried {len(self._tried)} systems{sample}, and fully tuned {len(self._tuned)}.",
            f"The system called best uses {best.in_words}.",
            f"On dev it has {best_score:.2f} {label}, and tok has {baseline:.2f}.",
            f"The combination has {len(members)} members. All choices were made on dev.",
        ]
        return Search(
            summary=summary, metric=label, trials=[trial(*one) for one in outcomes.items()]
        )
