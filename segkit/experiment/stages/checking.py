"""The stage that refuses a set's files before any work on them."""

from pathlib import Path

from segkit.errors import SegkitError
from segkit.experiment.context import Context
from segkit.experiment.stage import TEXT_CODE, Stage, stage
from segkit.experiment.stages.texts import TextStage
from segkit.text.reader import check_line_counts


@stage
class CheckSet(Stage):
    """Texts that must belong together line by line. It writes nothing."""

    code = TEXT_CODE
    source: TextStage
    references: list[TextStage]
    outputs: list[TextStage]
    langs: list[str]
    max_tokens: int | None
    is_trusted: bool
    """The user's overruling is an input, so that the check is made when it is withdrawn."""

    def run(self, folder: Path, context: Context) -> None:
        from segkit.corpus.belonging import NamedText, check_belonging
        from segkit.text.pieces import check_line_lengths

        source = NamedText(self.source.name, self.source.lines(context), self.langs[0])
        references = [
            NamedText(text.name, text.lines(context), self.langs[1]) for text in self.references
        ]
        outputs = [NamedText(text.name, text.lines(context)) for text in self.outputs]
        texts = [source, *references, *outputs]
        check_line_counts([(text.name, len(text.lines)) for text in texts])
        if not source.lines:
            raise SegkitError(f"{source.name} is empty. Check the file.")
        if self.max_tokens:
            for text in texts:
                check_line_lengths(text.name, text.lines, self.max_tokens)
        check_belonging(sources=[source], references=references, outputs=outputs)
