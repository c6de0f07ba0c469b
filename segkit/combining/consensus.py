"""Combines lines in memory, with tuned weights or without."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from segkit.combining.encoder import Encoder
from segkit.combining.guide import Guide, choose
from segkit.combining.settings import CombinationSettings
from segkit.combining.sheet import Sheet, without_outliers
from segkit.combining.stored import from_stored, to_stored
from segkit.combining.surface import Writer
from segkit.combining.text import (
    NBest,
    Outputs,
)
from segkit.combining.text_model import TextModel
from segkit.combining.views import network_view
from segkit.combining.voters import blocks, choose_voters
from segkit.combining.weights import CombinationWeights
from segkit_combination.combiner import (
    untuned_model,
)
from segkit_combination.decoding import Consensus

_GUIDED = 12
"""How many of a line's best candidates a plugin's metric chooses among."""
_TRUST_IN_FAVOURITE = 0.35


class Combined(NamedTuple):
    lines: list[str]
    views: list[dict[str, Any]]
    """For `network_view`. Only a line that went through a network has one."""


def default_weights(
    outputs: Outputs, settings: CombinationSettings, n_best: NBest, favourite: str | None = None
) -> CombinationWeights:
    """Weights for these outputs that need no tuning set."""
    trust = choose_voters(outputs, None, n_best)
    if favourite:
        others = {name: share for name, share in trust.items() if name != favourite}
        scale = (1 - _TRUST_IN_FAVOURITE) / (sum(others.values()) or 1)
        own = max(_TRUST_IN_FAVOURITE, 1.1 * scale * max(others.values(), default=0))
        trust = {favourite: own} | {name: scale * share for name, share in others.items()}
    shares = np.array([*trust.values()]) / sum(trust.values())
    model = untuned_model(settings.method_record, shares)._replace(
        keeps_phrases=settings.mix != "words"
    )
    return to_stored(model, np.ones((len(trust), 2)), settings, [*trust], outputs)


def apply_combination(
    outputs: Outputs,
    weights: CombinationWeights | CombinationSettings,
    *,
    n_best: NBest | None = None,
    text_model: TextModel | None = None,
    source: Sequence[str] = (),
    guide: Guide | None = None,
    views: Sequence[int] = (),
    threads: int | None = None,
) -> Combined:
    """`views` are lines, counted from 0, whose networks are wanted."""
    n_best = n_best or {}
    if not isinstance(weights, CombinationWeights):
        weights = default_weights(outputs, weights, n_best)
    if weights.single and not guide:
        return Combined(_single(outputs, [weights.single, *weights.systems], source), [])
    voters = {name: outputs[name] for name in weights.systems}
    encoder, model = Encoder(weights.settings, text_model, threads), from_stored(weights)
    styles = np.array([system.style for system in weights.systems.values()])
    combined = Combined([""] * len(next(iter(voters.values()))), [])
    for lines in blocks(voters, n_best):
        in_sentences = encoder.mixes_words and not guide
        sheet = Sheet.of(voters, n_best, lines, source=source, in_sentences=in_sentences)
        votes = encoder.votes(sheet)
        decoder = weights.settings.method_record.prepare(encoder.task(votes, len(voters)), model)
        found = decoder.decode_best(model.weights, _GUIDED if guide else 1)
        writer = Writer(votes, styles * model.trust[:, None])
        write = writer.write if encoder.mixes_words else writer.select
        candidates: list[list[str]] = [[] for _ in sheet.rows]
        for row, words in zip(
            found.sentence.tolist(), encoder.vocabulary.decode(found.words), strict=True
        ):
            candidates[row].append(write(row, words))
        best = [own[0] for own in candidates]
        if guide:
            sources = [source[line] for line in sheet.lines] if source else []
            best = choose(guide, candidates, votes, model.trust, sources)
        for line, space, text in zip(sheet.lines, sheet.spaces, best, strict=True):
            combined.lines[line] += space + text
        if isinstance(decoder, Consensus):
            shown = {row for row in sheet.rows if sheet.lines[row] in views}
            traces = decoder.trace(model.weights, shown) if shown else ()
            by_line = defaultdict(list)
            for trace in traces:
                by_line[sheet.lines[trace.sentence]].append(trace)
            for line, own in by_line.items():
                view = network_view(own, model.trust, [*voters], encoder.vocabulary)
                inputs = {name: texts[line] for name, texts in voters.items()}
                texts = {"line": line + 1, "output": combined.lines[line], "inputs": inputs}
                combined.views.append(texts | view)
    return combined


def _single(outputs: Outputs, ranking: list[str], source: Sequence[str]) -> list[str]:
    """The best system's lines. Where one is an outlier, the next best system steps in."""
    ranked = {name: outputs[name] for name in ranking if name in outputs}
    lines = list(next(iter(ranked.values())))
    for line, text in enumerate(lines):
        firsts, _ = without_outliers(ranked, {}, line, source[line] if source else "")
        lines[line] = text and next(filter(None, firsts.values()))
    return lines
