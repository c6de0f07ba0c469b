"""What `crf`, `svm`, `fst`, `hmm` and `mada` share: the language's method, and its model."""

from collections import ChainMap
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal

import segkit
from segkit_tagging.language import Analyzed, Language, Method, Settings

MODELS = Path(__file__).with_name("models")
PADT_CREDIT = (
    "Arabic model: trained on UD Arabic-PADT (Charles University; Smrž, Hajič, Zeman and others), "
    "CC BY-NC-SA 3.0, for non-commercial use only."
)
_FORMAT = segkit.Format("tagger", 2)
_AS_THE_GOLD = "gold"
_WITHOUT_GRAMMAR = "without-grammar"
"""A model has this file if it knows nothing of its language but what it has learned."""


class Trained(segkit.Segmenter):
    """The work is done by the language's own method, if a plugin has one, or by a general one."""

    learns_from: ClassVar[tuple[Literal["text", "gold"], ...]] = ("gold",)

    scheme: str | None = None
    """What to split off. For Arabic: atb (the default), ud, d1, d2 or d3. The value `gold` follows
    the gold alone and ignores the language's grammar, as is done for most languages."""
    normalize: bool = False
    """For Arabic: write every alef without hamza, and alef maqsura as ya."""
    lexicon: Path | None = None
    """For Arabic, a folder of Buckwalter tables. For other languages, a word list to train with."""

    _seen: Any = None
    """The sorted keys of the gold's words."""
    _is_grammar_overruled: bool = False

    def _own_method(self, language: Language, settings: Settings) -> Method:
        return language.methods[self.name](settings)

    def _general_method(self, settings: Settings) -> Method:
        raise segkit.SegkitError(f"Segmenter {self.name!r} cannot leave its grammar. Use crf.")

    def _is_served_by(self, language: Language) -> bool:
        return self.name in language.methods

    @cached_property
    def _languages(self) -> dict[str, Language]:
        known = ChainMap(*self.hooks.segkit_tagging_languages())
        return {code: one for code, one in known.items() if self._is_served_by(one)}

    @property
    def _language(self) -> Language | None:
        """What a plugin knows of the language. Without that, all is learned or given."""
        language = self._languages.get(self.lang or "")
        schemes = (*language.schemes, _AS_THE_GOLD) if language else (_AS_THE_GOLD,)
        if self.scheme not in (None, *schemes):
            raise segkit.SegkitError(
                f"Segmenter {self.name!r} has no scheme {self.scheme!r} for {self.lang!r}. "
                f"Choose from {', '.join(schemes)}."
            )
        if self._is_grammar_overruled and self.scheme not in (None, _AS_THE_GOLD):
            raise segkit.SegkitError(
                f"This {self.name!r} splits as its gold does, which is not by the standard "
                f"grammar. Leave out scheme={self.scheme}."
            )
        return None if self.scheme == _AS_THE_GOLD or self._is_grammar_overruled else language

    @cached_property
    def _method(self) -> Method:
        language = self._language
        options: dict[str, Any] = {
            name: getattr(self, name) for name in Settings._fields if hasattr(self, name)
        }
        options.setdefault("features", "best")
        options["scheme"] = self.scheme or (language.schemes[0] if language else _AS_THE_GOLD)
        if known := self._languages.get(self.lang or ""):
            options["known_words"] = known.known_words
        settings = Settings(**options)
        return self._own_method(language, settings) if language else self._general_method(settings)

    @property
    def respells(self) -> bool:
        return self._method.respells

    @property
    def has_spelling_rules(self) -> bool:
        return self._method.has_spelling_rules

    @property
    def ignores_context(self) -> bool:
        return self._method.ignores_context

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        return self._method.segment(sentences)

    def analyze(self, sentences: Sequence[Sequence[str]]) -> Analyzed | None:
        return self._method.analyze(sentences)

    def tags(self, sentences: Sequence[Sequence[str]]) -> list[list[str]] | None:
        return self._method.tags(sentences)

    def join(self, tokens: Sequence[str]) -> list[str]:
        return self._method.join(tokens)

    def worth_trying(self) -> list[dict[str, Any]]:
        language = self._languages.get(self.lang or "")
        schemes = language.promising_schemes if language else ()
        return [{}, *({"scheme": scheme} for scheme in schemes)]

    def fit(self, data: segkit.TrainingData) -> dict[str, Any]:
        if data.gold:
            language = self._language
            if language and not self.scheme and not language.fits(data.gold):
                self._overrule_grammar(True)
            forms = {word.form for sentence in data.gold for word in sentence}
            self._seen = _short_keys(list(forms))
            self._seen.sort()
        figures: dict[str, Any] = self._method.fit(data)
        return figures | ({"scheme": _AS_THE_GOLD} if self._is_grammar_overruled else {})

    def _overrule_grammar(self, is_overruled: bool) -> None:
        self._is_grammar_overruled = is_overruled
        vars(self).pop("_method", None)

    def knows(self, words: Sequence[str]) -> list[bool] | None:
        from segkit_tagging.text import find

        if self._seen is None:
            return None
        return list((find(self._seen, _short_keys(words)) >= 0).tolist())

    def bundled_model(self) -> Path | None:
        language = self._language
        if not language and (self.scheme or self.lang in self._languages):
            return None
        folder = (language.models if language else MODELS / str(self.lang)) / self.name
        return folder if folder.is_dir() else None

    def save(self, folder: Path) -> None:
        (folder / "format").write_text(f"{_FORMAT.version}\n")
        if self._is_grammar_overruled:
            (folder / _WITHOUT_GRAMMAR).touch()
        if self._seen is not None:
            segkit.save_arrays(folder, {"seen": self._seen})
        self._method.save(folder)

    def load(self, folder: Path) -> None:
        from segkit.toolkit import load_checked

        _FORMAT.check_version(int((folder / "format").read_text()), folder)
        self._overrule_grammar((folder / _WITHOUT_GRAMMAR).exists())
        if (folder / "seen.npy").exists():
            (self._seen,) = load_checked(folder, seen="int32 word")
        self._method.load(folder)


def _short_keys(words: Sequence[str]) -> Any:
    from segkit_tagging.text import word_keys

    return word_keys(list(map(segkit.normalize, words))).astype("i4")
