"""An outside program as a segmenter."""

import re
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import segkit

_INNER_PLUS = re.compile(r"(?<=[^+])\+(?=[^+])")
_QUOTED_OR_ESCAPED = re.compile(
    r"""
    '[^']*' | "(?:\\.|[^"\\])*"
    | (?P<windows_path> (?<![^\s=]) \\\\ (?=[\w.-]+\\\w) | \\ (?=[\w.]) )
    | \\.
    """,
    re.VERBOSE,
)


class Command(segkit.Segmenter):
    """Run a program that maps lines on standard input to lines on standard output."""

    name = "command"
    reversible = False
    word_aligned = False
    program_options = ("program",)
    example_options: ClassVar[Mapping[str, Any]] = {"program": "cat"}
    program: str
    """The program and its arguments, quoted as in a shell, but run without one."""

    def model_post_init(self, _context: object) -> None:
        name = next(iter(_arguments(self.program)), "")
        if not shutil.which(self.base_folder.resolve() / name if "/" in name else name):
            raise ValueError(f"there is no program {name!r}. Check its path and that it may run")

    def segment(self, sentences: Sequence[Sequence[str]]) -> list[list[list[str]]]:
        # Blank lines are held back, since many programs drop them.
        lines = [" ".join(words) for words in sentences if words]
        output = iter(self._run(lines) if lines else ())
        return [list(map(_tokens, next(output).split())) if words else [] for words in sentences]

    def _run(self, lines: list[str]) -> list[str]:
        text = "".join(f"{line}\n" for line in lines).encode()
        arguments = _arguments(self.program)
        ran = subprocess.run(arguments, input=text, capture_output=True, cwd=self.base_folder)
        said = f"Segmenter 'command': {self.program}"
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


def _arguments(program: str) -> list[str]:
    """Split as a shell does, but keep the backslashes of a Windows path, which escape nothing."""
    return shlex.split(
        _QUOTED_OR_ESCAPED.sub(lambda found: found[0] + (found["windows_path"] or ""), program)
    )


def _tokens(written: str) -> list[str]:
    """Split a word written as Farasa does, `و+ال+كتاب`, around its longest part."""
    return segkit.mark_affixes(_INNER_PLUS.split(written))


@segkit.hookimpl
def segkit_segmenters() -> list[type[segkit.Segmenter]]:
    return [Command]
