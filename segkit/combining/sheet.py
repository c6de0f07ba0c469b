"""The lines of a block as they are voted on: without outliers, and long ones in sentences."""

from collections.abc import Sequence
from typing import NamedTuple

from segkit.combining.outliers import standings
from segkit.combining.sentences import cut_alike
from segkit.combining.text import Entries, NBest, Outputs


class Sheet(NamedTuple):
    """A row is a line, or a part of one."""

    outputs: dict[str, list[str]]
    n_best: dict[str, list[Entries]]
    references: list[list[str]]
    lines: list[int]
    """Each row's line."""
    spaces: list[str]
    """What stands between each row and the one before it in its line."""

    @classmethod
    def of(
        cls,
        outputs: Outputs,
        n_best: NBest,
        lines: Sequence[int],
        *,
        references: Sequence[Sequence[str]] = (),
        source: Sequence[str] = (),
        in_sentences: bool = False,
    ) -> "Sheet":
        lists = {name: n_best[name] for name in outputs if name in n_best}
        sheet = cls(
            {name: [] for name in outputs},
            {name: [] for name in lists},
            [[] for _ in references],
            [],
            [],
        )
        columns = [*sheet.outputs.values(), *sheet.references]
        for line in lines:
            firsts, entries = without_outliers(outputs, lists, line, source[line] if source else "")
            texts = [*firsts.values(), *(reference[line] for reference in references)]
            spoken = list(filter(None, texts))
            parts = cut_alike(spoken) if in_sentences and not lists else [[one] for one in spoken]
            sheet.lines.extend([line] * len(parts[0]))
            sheet.spaces.extend(part[: len(part) - len(part.lstrip())] for part in parts[0])
            own_parts = iter(parts)
            for column, text in zip(columns, texts, strict=True):
                column += map(str.lstrip, next(own_parts) if text else [""] * len(parts[0]))
            for name in lists:
                sheet.n_best[name].append(entries[name])
        return sheet

    @property
    def rows(self) -> range:
        return range(len(self.lines))


def without_outliers(
    outputs: Outputs, n_best: NBest, line: int, source: str
) -> tuple[dict[str, str], dict[str, Entries]]:
    """Each system's first choice and its list. Samples come in the order of their standing."""
    entries = {name: n_best[name][line] for name in n_best}
    sampled = {name for name, own in entries.items() if own and own[0][1] is None}
    judged = {
        name: [text for text, _ in entries[name]] if name in sampled else [texts[line]]
        for name, texts in outputs.items()
    }
    found = iter(standings([text for own in judged.values() for text in own if text], source))
    firsts = {}
    for name, texts in judged.items():
        ranked = [(own, text) for text in texts if text and (own := next(found)) is not None]
        ranked.sort(key=lambda pair: (-pair[0], pair[1]))
        firsts[name] = ranked[0][1] if ranked else ""
        if name in sampled:
            entries[name] = [(text, None) for _, text in ranked]
    return firsts, entries
