"""An outside program as a segmenter."""

import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import segkit

_INNER_PLUS = re.compile(r"(?<=[^+])\+(?=[^+])")


class Command(segkit.Segmenter):
    """Run a program that maps lines on standard input to lines on standard output."""

    name = "command"
    word_aligned = False
    program_options = ("program", "joiner")
    example_options: ClassVar[Mapping[str, Any]] = {"program": "cat"}
    program: str
    """The program and its arguments, quoted as in a shell, but run without one."""
    raw: bool = False
    """Give the program the lines as they are, instead of tokenized."""
    joiner: str | None = None
    """A program that turns its tokens into text again. With one, it can serve a target side."""

    @property
    def reads_raw_lines(self) -> bool:
        return self.raw

    @property
    def respells(self) -> bool:
        return not self.joiner

    @property
    def has_spelling_rules(self) -> bool:
        return bool(self.joiner)

    def model_post_init(self, _context: object) -> None:
        for program in (self.program, *filter(None, [self.joiner])):
            name = next(iter(segkit.split_command(program)), "")
            if not shutil.which(self.base_folder.resolve() / name if "/" in name else name):
                raise ValueError(
                    f"there is no program {name!r}. Check its path and that it may run"
                )

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        output = self._through(self.program, sentences)
        return [[[word] if self.joiner else _tokens(word) for word in words] for words in output]

    def join(self, tokens: Sequence[str]) -> list[str]:
        return (self.join_all([tokens]) or [super().join(tokens)])[0]

    def join_all(self, sentences: Sequence[Sequence[str]]) -> list[list[str]] | None:
        return self._through(self.joiner, sentences) if self.joiner else None

    def _through(self, program: str, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
        # Blank lines are held back, since many programs drop them.
        lines = [" ".join(words) for words in sentences if words]
        if self.raw:
            lines = [line.replace(segkit.OWN_PLUS, "+") for line in lines]
        output = iter(self._run(program, lines) if lines else ())
        return [next(output).split() if words else [] for words in sentences]

    def _run(self, program: str, lines: list[str]) -> list[str]:
        text = "".join(f"{line}\n" for line in lines).encode()
        arguments = segkit.split_command(program)
        ran = subprocess.run(arguments, input=text, capture_output=True, cwd=self.base_folder)
        said = f"Segmenter 'command': {program}"
        if ran.returncode:
            complaint = ran.stderr.decode(errors="replace").strip()[-500:]
            raise segkit.SegkitError(f"{said} ended with status {ran.returncode}. {complaint}")
        try:
            output = ran.stdout.decode("utf-8-sig").removesuffix("\n").split("\n")
        except UnicodeDecodeError as error:
            raise segkit.SegkitError(f"{said} must write UTF-8, but did not.") from error
        written = len(output) if ran.stdout else 0
        if written != len(lines):
            raise segkit.SegkitError(
                f"{said} was given {len(lines)} lines and wrote {written}. It must write one line "
                "for each, and its messages to standard error."
            )
        return segkit.read_lines(output)


def _tokens(written: str) -> list[str]:
    """Split a word written as Farasa does, `و+ال+كتاب`, around its longest part."""
    return segkit.mark_affixes(_INNER_PLUS.split(written))
