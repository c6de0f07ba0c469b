"""Trains the lemmatizer by Adagrad on the likelihood of the gold lemmas and tags.

Each tenth of the treebank gets its candidates from the other nine, so that the weights learn how
far to trust the tables for words and lemmas that these have not seen.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

import segkit
from segkit_lemma import columns as of
from segkit_lemma import features
from segkit_lemma.citations import learn_citations
from segkit_lemma.crf import WEIGHT_BITS, add_gradient, marginals, score_rows
from segkit_lemma.hashing import Array, encode, extend_all, hashes
from segkit_lemma.knowledge import Entries, lexicon_table, listed_words, treebank_table
from segkit_lemma.lattice import BOUNDARY, build_lattice, candidate_chunks, concatenate
from segkit_lemma.lexicon import Lexicon
from segkit_lemma.model import Inventory, LemmaModel
from segkit_lemma.rules import KEEP, CommonParts, casing_of, rule_between
from segkit_lemma.tags import Analysis

FOLDS, BATCH_SENTENCES, EPOCHS = 10, 50, 5
LEARNING_RATE, DAMPING = 0.08, 0.3
WRONG_LEMMA, WRONG_TAG, WRONG_CLASS = 12.0, 4.0, 3.0
"""What a candidate loses, as a log factor, in the distribution that stands for the gold."""
LEMMA_MARGIN = 3.0
"""The lead that the right lemma is trained to have (softmax-margin)."""
_EDGE: Analysis = (BOUNDARY, BOUNDARY, "BOUNDARY")


class _Batch(NamedTuple):
    known: of.Knowledge
    forms: list[str]
    words: Array
    lemmas: Array
    tags: Array


def train(
    sentences: Sequence[Sequence[Analysis]],
    lexicon: Lexicon,
    text: Iterable[str],
    lang: str | None,
    seed: int,
) -> LemmaModel:
    """`text` has further words, which speak for the lemmas among them."""
    counts = Counter([_EDGE, *chain.from_iterable((*words, _EDGE) for words in sentences)])
    numbers = dict(zip(counts, count()))
    rows = [np.array([numbers[word] for word in words], np.int64) for words in sentences]
    model, entries = _untrained(counts, lexicon, text, lang)
    totals = np.array(list(counts.values()))
    totals[numbers[_EDGE]] += 1 << 10  # So common that it is never guessed, nor guessed from.
    model.known = model.known._replace(treebank=treebank_table(entries, totals))
    batches = list(_batches(model, entries, [form for form, _, _ in counts], rows, totals))
    squares, generator = np.full_like(model.weights, DAMPING), np.random.default_rng(seed)
    for _ in range(EPOCHS):
        for index in generator.permutation(len(batches)):
            gradient = _gradient(model, batches[index])
            touched = np.flatnonzero(gradient != 0)
            slopes = gradient[touched]
            squares[touched] += slopes**2
            model.weights[touched] -= LEARNING_RATE * slopes / np.sqrt(squares[touched])
    model.weights = model.weights.astype(np.float16).astype(np.float32)
    return model


def _untrained(
    counts: Counter[Analysis], lexicon: Lexicon, text: Iterable[str], lang: str | None
) -> tuple[LemmaModel, Entries]:
    forms, lemmas, tags = zip(*counts, strict=True)
    by_frequency = dict.fromkeys(["X", _EDGE[2], *dict(Counter(tags).most_common())])
    tag_numbers = dict(zip(by_frequency, count()))
    rule_numbers = {KEEP: 0}

    def rule_number(form: str, lemma: str) -> int:
        return rule_numbers.setdefault(rule_between(form, lemma, lang), len(rule_numbers))

    own_rules = np.array(list(map(rule_number, forms, lemmas)))
    listed_forms = [form for form, own in lexicon.items() for _ in own]
    lexicon_lemmas = list(chain.from_iterable(lexicon.values()))
    listed_rules = list(map(rule_number, listed_forms, lexicon_lemmas))
    listed = lexicon_table(listed_forms, listed_rules)
    weights = np.zeros(1 << WEIGHT_BITS, np.float32)
    rules = list(rule_numbers)
    inventory = Inventory(
        tags=list(tag_numbers),
        rules=rules,
        citations=learn_citations(counts),
        common=CommonParts.of([rules[number] for number in own_rules]),
        lang=lang,
    )
    model = LemmaModel(inventory, listed, listed, weights)
    own_tags = np.array([tag_numbers[tag] for tag in tags])
    return model, Entries(
        forms=encode([segkit.lower(form, lang) for form in forms]),
        lemmas=hashes(encode([segkit.lower(lemma, lang) for lemma in lemmas])),
        casings=np.array(list(map(casing_of, lemmas))),
        rules=own_rules,
        cuts=model.known.cuts[own_rules],
        general=np.array([rule.ending == rule.ending.lower() for rule in model.rules])[own_rules],
        analyses=own_rules * len(tag_numbers) + own_tags,
        classes=model.known.classes[own_tags],
        listed=listed_words(lexicon_lemmas, text, lang),
    )


def _batches(
    model: LemmaModel, entries: Entries, forms: list[str], rows: list[Array], totals: Array
) -> Iterator[_Batch]:
    """`rows` hold each sentence's entries. Entry 0 is the boundary."""
    lemmas, tags = extend_all(entries.lemmas, entries.casings), entries.analyses % len(model.tags)
    for fold in np.array_split(np.arange(len(rows)), min(FOLDS, len(rows))):
        held_out = rows[fold[0] : fold[-1] + 1]
        others = totals - np.bincount(np.concatenate(held_out), minlength=len(totals))
        known = model.known._replace(treebank=treebank_table(entries, others))
        for start in range(0, len(held_out), BATCH_SENTENCES):
            batch = held_out[start : start + BATCH_SENTENCES]
            gold = np.concatenate([[0], *(np.append(row, 0) for row in batch)])
            distinct, words = np.unique(gold, return_inverse=True)
            yield _Batch(known, [forms[e] for e in distinct], words, lemmas[gold], tags[gold])


def _gradient(model: LemmaModel, batch: _Batch) -> Array:
    """Of the negative log likelihood: the features expected, less those expected of the gold."""
    types = concatenate(list(candidate_chunks(batch.known, batch.forms, model.lang)))
    lattice = build_lattice(types, batch.words, model.pos_cases)
    scores = model.node_scores(lattice, score_rows(types.rows, model.templates, model.weights))
    sizes, nodes = np.diff(lattice.offsets), lattice.rows
    gold_tags = np.repeat(batch.tags, sizes)
    wrong_lemma = nodes[:, features.LEMMA] != np.repeat(batch.lemmas, sizes)
    loss = (
        WRONG_LEMMA * wrong_lemma
        + WRONG_TAG * (nodes[:, features.TAG] != gold_tags)
        + WRONG_CLASS * (nodes[:, features.CLASS] != model.known.classes[gold_tags])
    )
    states, transitions = model.states(lattice), model.transitions()
    free_pairs, gold_pairs = np.zeros_like(transitions), np.zeros_like(transitions)
    free = np.exp(scores + LEMMA_MARGIN * wrong_lemma)
    slopes = marginals(lattice.offsets, states, free, transitions, free_pairs)
    slopes -= marginals(lattice.offsets, states, np.exp(scores - loss), transitions, gold_pairs)
    gradient = np.zeros_like(model.weights)
    add_gradient(nodes, features.CONTEXT, slopes, gradient)
    add_gradient(types.rows, model.templates, np.bincount(lattice.candidates, slopes), gradient)
    add_gradient(model.pairs, features.TRANSITION, (free_pairs - gold_pairs).ravel(), gradient)
    return gradient
