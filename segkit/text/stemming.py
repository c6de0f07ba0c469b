"""The Snowball stemmers, by language code."""

from collections.abc import Callable

# Snowball's Serbian rules read the Latin script too, and so serve Croatian and Bosnian.
_ALGORITHMS = {
    "ar": "arabic", "bs": "serbian", "ca": "catalan", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque",
    "fi": "finnish", "fr": "french", "ga": "irish", "hi": "hindi", "hr": "serbian",
    "hu": "hungarian", "hy": "armenian", "id": "indonesian", "it": "italian", "lt": "lithuanian",
    "nb": "norwegian", "ne": "nepali", "nl": "dutch", "no": "norwegian", "pt": "portuguese",
    "ro": "romanian", "ru": "russian", "sr": "serbian", "sv": "swedish", "ta": "tamil",
    "tr": "turkish", "yi": "yiddish",
}  # fmt: skip

STEMMED_LANGUAGES = tuple(_ALGORITHMS)


def stemmer(lang: str | None) -> Callable[[str], str] | None:
    """Snowball's function from lower-case words to stems, or None if the language has none.

    `STEMMED_LANGUAGES` lists those that have one. Only one thread may use the function.
    """
    import snowballstemmer

    return snowballstemmer.stemmer(_ALGORITHMS[lang]).stemWord if lang in _ALGORITHMS else None
