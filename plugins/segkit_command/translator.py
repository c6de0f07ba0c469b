"""Two command lines as a translator."""

import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import pydantic

import segkit

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_ALWAYS = ("model", "seed", "threads")
_IN_TRAINING = (*_ALWAYS, *segkit.TrainingFiles._fields)
_IN_TRANSLATING = (*_ALWAYS, "input", "output", "n_best")


class Commands(segkit.Translator):
    """Run one program to train, and another to translate. Neither runs in a shell."""

    name = "commands"
    train_command: str = pydantic.Field(alias="train")
    translate_command: str = pydantic.Field(alias="translate")

    def model_post_init(self, _context: object) -> None:
        commands = (self.train_command, _IN_TRAINING), (self.translate_command, _IN_TRANSLATING)
        for command, known in commands:
            if unknown := set(_PLACEHOLDER.findall(command)) - set(known):
                raise ValueError(
                    f"{{{min(unknown)}}} is unknown in {command!r}. Use {', '.join(known)}"
                )

    def inputs(self) -> list[Path]:
        words = segkit.split_command(f"{self.train_command} {self.translate_command}")
        paths = (self.base_folder / word.rpartition("=")[2] for word in words if len(word) < 255)
        return [path for path in paths if path.is_file()]

    def train(self, files: segkit.TrainingFiles, folder: Path) -> None:
        self._run(self.train_command, {"model": folder, **files._asdict()}, b"")

    def translate(self, folder: Path, lines: Sequence[str], n_best: int) -> list[str]:
        """The lines that the program writes, which may be an n-best list in Moses's format."""
        text = "".join(f"{line}\n" for line in lines).encode()
        with tempfile.TemporaryDirectory() as scratch:
            given, written = Path(scratch, "input.txt"), Path(scratch, "output.txt")
            given.write_bytes(text)
            values = {"model": folder, "input": given, "output": written, "n_best": n_best}
            printed = self._run(self.translate_command, values, text)
            if "{output}" not in self.translate_command:
                written.write_bytes(printed)
            return segkit.read_lines(written)

    def _run(self, command: str, given: Mapping[str, object], text: bytes) -> bytes:
        values = {"seed": self.seed, "threads": self.threads, **given}

        def value(found: re.Match[str]) -> str:
            if values[found[1]] is None:
                raise segkit.SegkitError(f"{command} needs {found[0]}, but there is no dev set.")
            return str(values[found[1]])

        arguments = [_PLACEHOLDER.sub(value, word) for word in segkit.split_command(command)]
        ran = subprocess.run(arguments, input=text, capture_output=True, cwd=self.base_folder)
        if ran.returncode:
            complaint = ran.stderr.decode(errors="replace").strip()[-500:]
            raise segkit.SegkitError(f"{command} ended with status {ran.returncode}. {complaint}")
        return ran.stdout
