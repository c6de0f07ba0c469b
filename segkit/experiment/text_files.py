"""The files that a name such as `test.en` stands for in an experiment."""

import glob
import re
from pathlib import Path

from segkit.errors import SegkitError
from segkit.experiment.data_config import DEV, TRAIN
from segkit.text.paths import COMPRESSION, STRUCTURED

_ENDING = re.compile(
    rf"(?:\.(?P<number>\d+))?(?P<format>\.(?:{STRUCTURED}))?(?:\.(?:{COMPRESSION}))?"
)
_UNNUMBERED = -1


def versions(path: Path) -> dict[int, Path]:
    """By their numbers, files such as test.en, test.en.1 and test.en.2.gz.

    A file such as test.en.sgm counts where there is no plain one.
    """
    plain: dict[int, Path] = {}
    structured: dict[int, Path] = {}
    for file in sorted(path.parent.glob(f"{glob.escape(path.name)}*")):
        if ending := _ENDING.fullmatch(file.name.removeprefix(path.name)):
            found = structured if ending["format"] else plain
            first = found.setdefault(int(ending["number"] or _UNNUMBERED), file)
            if first != file:
                raise SegkitError(f"{first} and {file.name} are both there. Move one away.")
    return plain or structured


def find_versions(path: Path, key: str) -> list[Path]:
    """Only references may start at number 0: training text in numbered pieces would be misread."""
    found = versions(path)
    if _UNNUMBERED not in found and (0 not in found or key.endswith(TRAIN)):
        raise SegkitError(
            f"{path}: no such file. Its name is made of the corpus's root, {key} and the "
            f"language code. {_remedy(path, key)}"
        )
    return [found[number] for number in sorted(found)]


def _remedy(missing: Path, key: str) -> str:
    stems = missing.parent.glob(f"{glob.escape(missing.stem)}.*")
    if beside := sorted(file.name for file in stems):
        return f"The folder has {', '.join(beside[:6])}: check the keys source and target."
    if key.endswith(TRAIN) or not missing.parent.is_dir():
        return "The root starts at the experiment file."
    table = key.rpartition(".")[0]
    return f"To take dev and test out of the training text, add split = {{}} to [{table}]." + (
        " With tuning.runs = 0, no dev set is needed." * key.endswith(DEV)
    )
