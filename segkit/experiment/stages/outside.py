"""Stages that train another toolkit, and translate with it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import pydantic

from segkit.errors import SegkitError
from segkit.experiment.context import Context
from segkit.experiment.stage import PLUGIN_CODE, TEXT_CODE, Stage, stage
from segkit.experiment.stages.segmenting import Fit
from segkit.experiment.stages.texts import TextStage, write_text
from segkit.experiment.stages.training import MODEL
from segkit.experiment.stages.translating import N_BEST
from segkit.segmentation.registry import blaming, load_registry
from segkit.segmentation.spec import Link
from segkit.segmentation.translators import TrainingFiles, Translator
from segkit.storage.files import read_packed_json, write_packed_json


def build_translator(link: Link, context: Context, seed: int) -> Translator:
    kind = load_registry(context.plugins).translator(link.name)
    try:
        return kind(**link.options, seed=seed, threads=context.threads, base_folder=context.root)
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        option = "".join(f", option {key}" for key in fault["loc"][:1])
        why = fault["msg"].removeprefix("Value error, ")
        raise SegkitError(f"Translator {link.name!r}{option}: {why}.") from error


def _blamed(link: Link) -> AbstractContextManager[None]:
    return blaming(f"Translator {link.name!r} failed")


@stage
class TrainOutside(Stage):
    code = ()
    translator: Link
    source_hash: str
    inputs: list[Path]
    train: list[TextStage]
    dev: list[TextStage]
    """Each is the source and the target, segmented. There may be no dev."""
    seed: int

    def run(self, folder: Path, context: Context) -> None:
        source, target = (text.file(context) for text in self.train)
        dev_source, dev_target = [text.file(context) for text in self.dev] or (None, None)
        (folder / MODEL).mkdir()
        with _blamed(self.translator):
            files = TrainingFiles(source, target, dev_source, dev_target)
            build_translator(self.translator, context, self.seed).train(files, folder / MODEL)


@stage
class RunOutside(Stage):
    """The toolkit's own output, so that a new release of segkit need not run it again."""

    code = ()
    model: TrainOutside
    source_hash: str
    translator: Link
    inputs: list[Path]
    text: TextStage
    n_best: int

    def run(self, folder: Path, context: Context) -> None:
        from segkit.combining.lists import is_n_best, ranked

        lines = self.text.lines(context)
        spoken = list(filter(None, lines))
        translator = build_translator(self.translator, context, self.model.seed)
        with _blamed(self.translator):
            found: Sequence[Any] = translator.translate(
                context.folder(self.model) / MODEL, spoken, self.n_best
            )
            if all(isinstance(one, str) for one in found) and is_n_best(found):
                found = ranked(found, f"the output of {self.translator.name}")
            lists = [
                [(one, 0.0)]
                if isinstance(one, str)
                else [(str(text), float(score)) for text, score in one]
                for one in found
            ]
        if len(lists) != len(spoken):
            raise SegkitError(
                f"Translator {self.translator.name!r} was given {len(spoken)} lines and translated "
                f"{len(lists)}. It must give one for each, and print messages to standard error."
            )
        rest = iter(lists)
        write_packed_json(folder / N_BEST, [(line and next(rest)) or [("", 0.0)] for line in lines])


@stage
class JoinOutside(TextStage):
    code = (*TEXT_CODE, *PLUGIN_CODE)
    output: RunOutside
    joiner: Fit

    @property
    def always_runs(self) -> bool:
        return self.joiner.always_runs

    def run(self, folder: Path, context: Context) -> None:
        lists = read_packed_json(context.folder(self.output) / N_BEST)
        joined = iter(self.joiner.desegment([text for own in lists for text, _ in own], context))
        lists = [[(next(joined), score) for _, score in own] for own in lists]
        write_text(folder, (own[0][0] for own in lists))
        if any(len(own) > 1 for own in lists):
            write_packed_json(folder / N_BEST, lists)
