"""Which of the store's files the user gets, and under which names."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from segkit.experiment.context import Context
from segkit.experiment.model_parts import ModelParts
from segkit.experiment.stage import Stage
from segkit.experiment.stages.reporting import WriteReport
from segkit.experiment.stages.segmenting import SEGMENTER
from segkit.experiment.stages.texts import TEXT, TextStage
from segkit.experiment.stages.training import MODEL
from segkit.translation.settings import TARGET_FOLDER, WEIGHTS_FILE, source_folders


class StoredFile(NamedTuple):
    path: Path
    checksum: str


def translation_file(test: str, name: str) -> str:
    return f"translations/{test}/{name}.txt"


def text_file(text: TextStage, context: Context) -> StoredFile:
    return _files(text, context)[TEXT]


def result_files(report: WriteReport, context: Context) -> dict[str, StoredFile]:
    """The report's own files; and of each row, those of the run that is best on dev."""
    files = _files(report, context)
    for name, row in report.findings.rows.items():
        for test, runs in row.outputs.items():
            files[translation_file(test, name)] = text_file(row.best(runs, context), context)
        if row.folders:
            parts = row.best(row.folders, context)
            files |= dict(_model_files(parts, f"models/{name}/", context))
    return files


def _model_files(
    parts: ModelParts, start: str, context: Context
) -> Iterator[tuple[str, StoredFile]]:
    """A file that comes twice counts as it comes last."""
    files: dict[str, StoredFile] = {}
    if parts.model:
        sources = parts.model.source_segmenters
        segmenters = dict(zip(source_folders(len(sources)), sources, strict=True))
        segmenters[TARGET_FOLDER] = parts.model.target_segmenter
        for file, stored in _files(parts.model, context, f"{MODEL}/").items():
            if file.partition("/")[0] not in segmenters:
                files[file] = stored
        for folder, segmenter in segmenters.items():
            for file, stored in _files(segmenter, context, f"{SEGMENTER}/").items():
                files[f"{folder}/{file}"] = stored
    if parts.outside:
        files |= _files(parts.outside, context, f"{MODEL}/")
    if parts.tuning:
        files[WEIGHTS_FILE] = _files(parts.tuning, context)[WEIGHTS_FILE]
    if parts.manifest:
        files |= _files(parts.manifest, context, f"{MODEL}/")
        if parts.manifest.text_model:
            files |= _files(parts.manifest.text_model, context)
    yield from ((start + file, stored) for file, stored in files.items())
    for folder, inner in parts.inner.items():
        yield from _model_files(inner, f"{start}{folder}/", context)


def _files(stage: Stage, context: Context, start: str = "") -> dict[str, StoredFile]:
    """The stage's files whose names start so, by the rest of their names."""
    finished = context.finished[stage.id]
    return {
        name.removeprefix(start): StoredFile(finished.folder / name, checksum)
        for name, checksum in finished.checksums.items()
        if name.startswith(start)
    }
