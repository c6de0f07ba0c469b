"""Stages that choose among the lines of parallel texts, and those that take the chosen lines."""

from itertools import chain
from pathlib import Path

from segkit.errors import SegkitError
from segkit.experiment.config import Filter
from segkit.experiment.context import Context
from segkit.experiment.data_config import Parts
from segkit.experiment.stage import TEXT_CODE, Stage, stage
from segkit.experiment.stages.texts import TextStage, write_text
from segkit.storage.files import read_json, write_json
from segkit.text.reader import check_line_counts

KEPT = "kept"
_ROWS, _OVERLAP = "rows.json", "overlap.json"


@stage
class Selection(Stage):
    """Lists rows of `texts`, under the name of each part that it makes of them."""

    texts: list[TextStage]

    def rows(self, context: Context, part: str = KEPT) -> list[int]:
        return list(read_json(context.folder(self) / _ROWS)[part])


@stage
class SplitInParts(Selection):
    code = TEXT_CODE
    parts: Parts

    def run(self, folder: Path, context: Context) -> None:
        from segkit.corpus.splitting import split_pairs

        source, target = (text.lines(context) for text in self.texts)
        rows = split_pairs(source, target, self.parts.dev, self.parts.test, self.parts.seed)
        write_json(folder / _ROWS, rows)


@stage
class FilterPairs(Selection):
    lm_text: TextStage | None
    settings: Filter
    seed: int

    def run(self, folder: Path, context: Context) -> None:
        from segkit.corpus.filtering import select_pairs

        source, target = (text.lines(context) for text in self.texts)
        rows = select_pairs(
            source,
            target,
            self.settings.keep or len(source),
            method=self.settings.method,
            lm_text=self.lm_text.lines(context) if self.lm_text else None,
            seed=self.seed,
            threads=context.threads,
        )
        write_json(folder / _ROWS, {KEPT: rows})


@stage
class FindOverlap(Selection):
    """Counts the rows of training text that share a sentence with a dev or test set."""

    code = TEXT_CODE
    held_out: list[TextStage]
    keeps_overlap: bool

    def run(self, folder: Path, context: Context) -> None:
        from segkit.corpus.overlap import rows_outside

        texts = [text.lines(context) for text in self.texts]
        outside = rows_outside(texts, chain(*(text.lines(context) for text in self.held_out)))
        kept = list(range(len(texts[0]))) if self.keeps_overlap else outside
        if len(texts) > 1 and not kept:
            raise SegkitError(
                f"Every line of {self.texts[0].name} also stands in a dev or test set, so nothing "
                "is left to train on. Name other sets, or set data.keep_overlap = true."
            )
        write_json(folder / _ROWS, {KEPT: kept})
        write_json(folder / _OVERLAP, len(texts[0]) - len(outside))

    def overlap(self, context: Context) -> int:
        return int(read_json(context.folder(self) / _OVERLAP))


@stage
class Take(TextStage):
    code = TEXT_CODE
    text: TextStage
    selection: Selection
    part: str = KEPT

    def run(self, folder: Path, context: Context) -> None:
        lines = self.text.lines(context)
        write_text(folder, map(lines.__getitem__, self.selection.rows(context, self.part)))


@stage
class TakeUnlessTaken(Take):
    """For text that was segmented outside, from the whole training set or from `prepared/`."""

    def run(self, folder: Path, context: Context) -> None:
        lines, whole = self.text.lines(context), self.selection.texts[0]
        if len(lines) == len(self.selection.rows(context)):
            write_text(folder, lines)
            return
        check_line_counts([(whole.name, len(whole.lines(context))), (self.text.name, len(lines))])
        super().run(folder, context)
