"""Subword units learned from raw text, by sentencepiece and Morfessor."""

import io
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

import pydantic

import segkit
from segkit_subword.plain import cut
from segkit_tagging.readings import folded_analyses, usual_analyses

_USUAL_SIZE = 8000
_LONGEST_WORD = 100  # Longer ones are not learned from: Morfessor's time grows with their square.
_MANY_CHARACTERS = 1_000_000


class _Subwords(segkit.WordSegmenter):
    """Learns on folded words, so that `The` and `the` split alike, and cuts the word itself."""

    _model: Any = None

    def _pieces(self, words: list[str]) -> Iterable[Iterable[str]]:
        raise NotImplementedError

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        return list(map(self._cut, sentences))

    def _cut(self, words: Sequence[str]) -> list[list[str]]:
        pieces = self._pieces([segkit.fold(word, self.lang) for word in words])
        return list(map(cut, words, (accumulate(map(len, own)) for own in pieces)))


def _word_counts(data: segkit.TrainingData, lang: str | None) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, count in Counter(chain.from_iterable(data.text)).items():
        if len(word) <= _LONGEST_WORD:
            counts[segkit.fold(word, lang)] += count
    return counts


def _effort(words: Iterable[str], size: int) -> dict[str, Any]:
    """Options for sentencepiece. Its result depends on the number of threads, so that follows the
    text and not the machine. Where the different words are long in all, as the clauses of Japanese
    are, it starts from fewer pieces and drops them faster."""
    if sum(map(len, words)) <= _MANY_CHARACTERS:
        return {"num_threads": 1}
    return {"num_threads": 4, "seed_sentencepiece_size": 10 * size, "shrinking_factor": 0.6}


class _SentencePiece(_Subwords):
    requires = ("sentencepiece",)
    fit_options = ("size",)
    size: pydantic.PositiveInt | None = None
    """The most pieces to learn, single characters included. By default 8000, or for a small text
    a third of its different words."""

    def worth_trying(self) -> list[dict[str, Any]]:
        return [{}, {"size": 2500}, {"size": 20000}, {"size": 800}]

    def fit(self, data: segkit.TrainingData) -> Mapping[str, Any]:
        import sentencepiece

        counts, model = _word_counts(data, self.lang), io.BytesIO()
        characters = len(set().union(*counts))
        # With a piece for each training word, the pieces of new words would be unknown tokens.
        size = self.size or characters + max(min(_USUAL_SIZE - characters, len(counts) // 3), 2)
        if size < characters + 2:
            raise segkit.SegkitError(
                f"The text has {characters} different characters, so {self.name} needs a size of "
                f"at least {characters + 2}, not {self.size}."
            )
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(f"{word}\t{count}" for word, count in counts.items()),
            input_format="tsv",
            model_writer=model,
            model_type=self.name,
            vocab_size=size,
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            bos_id=-1,
            eos_id=-1,
            minloglevel=2,
            **_effort(counts, size),
        )
        self._model = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
        return {"pieces": len(self._model)}

    def _pieces(self, words: list[str]) -> Iterable[Iterable[str]]:
        encoded = self._model.encode(words, out_type=str, num_threads=1)
        # The first piece starts with the sign for a space.
        return ([pieces[0][1:], *pieces[1:]] if pieces else [] for pieces in encoded)

    def scored_pieces(self) -> segkit.ScoredPieces:
        numbers = (
            number for number in range(len(self._model)) if not self._model.is_unknown(number)
        )
        scores = {self._model.id_to_piece(one): self._model.get_score(one) for one in numbers}
        return segkit.ScoredPieces("bpe" if self.name == "bpe" else "unigram", scores)

    def save(self, folder: Path) -> None:
        (folder / "pieces.model").write_bytes(self._model.serialized_model_proto())

    def load(self, folder: Path) -> None:
        import sentencepiece

        model = (folder / "pieces.model").read_bytes()
        self._model = sentencepiece.SentencePieceProcessor(model_proto=model)


class Bpe(_SentencePiece):
    """Byte-pair encoding: merge the most frequent pairs of pieces."""

    name = "bpe"


class Unigram(_SentencePiece):
    """Pieces chosen by a unigram language model."""

    name = "unigram"


class Morfessor(_Subwords):
    """Morphs chosen by minimum description length (Morfessor Baseline), guided by any gold."""

    name = "morfessor"
    requires = ("morfessor",)
    learns_from = ("text", "gold")
    fit_options = ("corpus_weight", "epochs")
    corpus_weight: pydantic.PositiveFloat = 1.0
    """Higher values give fewer, longer morphs."""
    epochs: pydantic.PositiveInt = 3
    """The most passes over the word types."""

    _splits: dict[str, list[str]]

    def fit(self, data: segkit.TrainingData) -> Mapping[str, Any]:
        from segkit_subword.morph_training import learn_splits

        annotated = self._annotated(data)
        words = list(_word_counts(data, self.lang) | Counter(list(annotated)))
        splits, _ = learn_splits(words, annotated, self.corpus_weight, self.epochs, data.seed)
        self._use(dict(zip(words, splits, strict=True)) | annotated)
        return {"morphs": len(set(chain.from_iterable(splits)))}

    def worth_trying(self) -> list[dict[str, Any]]:
        return [{}, {"corpus_weight": 3.0}]

    def _annotated(self, data: segkit.TrainingData) -> dict[str, list[str]]:
        """The gold's folded words, each cut as it is written."""
        analyses = folded_analyses(usual_analyses(data.gold).values(), self.lang)
        cuts = ([segment.written for segment in segments] for segments in analyses)
        return {"".join(morphs): morphs for morphs in cuts}

    def _use(self, splits: dict[str, list[str]]) -> None:
        import morfessor

        self._splits = splits
        self._model = morfessor.BaselineModel(corpusweight=self.corpus_weight)
        morphs = Counter(chain.from_iterable(splits.values()))
        self._model.load_data((count, morph) for morph, count in morphs.items())

    def _pieces(self, words: list[str]) -> Iterable[Iterable[str]]:
        splits, model = self._splits, self._model
        return (splits.get(word) or model.viterbi_segment(word)[0] for word in words)

    def save(self, folder: Path) -> None:
        (folder / "splits.json").write_text(json.dumps(self._splits, ensure_ascii=False), "utf-8")

    def load(self, folder: Path) -> None:
        self._use(json.loads((folder / "splits.json").read_bytes()))
