"""The `tokenizers` library, whose releases before and from 1.0 are called differently."""

import json
from collections.abc import Callable, Sequence


def pieces_function(description: str) -> Callable[[Sequence[str]], list[list[str]]]:
    """From the text of a tokenizer.json: a function that gives each line's pieces."""
    import tokenizers

    unlimited = json.loads(description) | {"truncation": None, "padding": None}
    model = tokenizers.Tokenizer.from_str(json.dumps(unlimited))
    if hasattr(model, "compile"):
        model = model.compile()
    piece_of = {number: piece for piece, number in model.get_vocab().items()}.__getitem__

    def pieces(lines: Sequence[str]) -> list[list[str]]:
        encodings = model.encode_batch(list(lines), add_special_tokens=False)
        return [list(map(piece_of, encoding.ids)) for encoding in encodings]

    return pieces
