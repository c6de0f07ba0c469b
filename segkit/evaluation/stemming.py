"""The Snowball stemmers behind METEOR's second stage."""

from collections.abc import Callable

import snowballstemmer

_ALGORITHMS = {
    "ar": "arabic",
    "bs": "serbian",
    "ca": "catalan",
    "da": "danish",
    "de": "german",
    "el": "greek",
    "en": "english",
    "es": "spanish",
    "et": "estonian",
    "eu": "basque",
    "fi": "finnish",
    "fr": "french",
    "hi": "hindi",
    "hr": "serbian",
    "hu": "hungarian",
    "id": "indonesian",
    "it": "italian",
    "lt": "lithuanian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sr": "serbian",
    "sv": "swedish",
    "ta": "tamil",
    "tr": "turkish",
}


def stemmer(lang: str | None) -> Callable[[str], str] | None:
    """The stemming function for a language code, if there is one."""
    return snowballstemmer.stemmer(_ALGORITHMS[lang]).stemWord if lang in _ALGORITHMS else None
