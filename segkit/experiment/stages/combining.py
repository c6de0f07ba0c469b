"""Stages that tune a combination and apply it."""

from pathlib import Path
from typing import Any

from segkit.experiment.context import Context
from segkit.experiment.stages import EXAMPLES, N_BEST, NETWORKS
from segkit.experiment.stages.texts import text_of, write_text
from segkit.storage import read_json, write_json
from segkit.translation.combination.consensus import apply_combination, tune_combination
from segkit.translation.combination.settings import CombinationSettings
from segkit.translation.combination.weights import Weights
from segkit.translation.weights import WEIGHTS_FILE


def _ballots(voters: dict[str, Path], n_best: int, lm_text: Path | None) -> dict[str, Any]:
    files = {name: folder / N_BEST for name, folder in voters.items() if n_best > 1}
    lists = {name: read_json(file) for name, file in files.items() if file.exists()}
    return {
        "outputs": {name: text_of(folder) for name, folder in voters.items()},
        "n_best": {name: [found[:n_best] for found in own] for name, own in lists.items()},
        "lm_text": text_of(lm_text) if lm_text else None,
    }


def weigh(
    folder: Path,
    context: Context,
    voters: dict[str, Path],
    n_best: int,
    lm_text: Path | None,
    references: list[Path],
    settings: CombinationSettings,
    seed: int,
) -> None:
    weights = tune_combination(
        **_ballots(voters, n_best, lm_text),
        references=list(map(text_of, references)),
        settings=settings,
        seed=seed,
        threads=context.threads,
    )
    weights.save(folder / WEIGHTS_FILE)


def combine(
    folder: Path,
    context: Context,
    voters: dict[str, Path],
    n_best: int,
    lm_text: Path | None,
    weights: Path | CombinationSettings,
    examples: Path | None,
) -> None:
    """Keeps the networks of the `examples`, for the report."""
    combined = apply_combination(
        **_ballots(voters, n_best, lm_text),
        weights=Weights.load(weights / WEIGHTS_FILE) if isinstance(weights, Path) else weights,
        views=read_json(examples / EXAMPLES) if examples else (),
        threads=context.threads,
    )
    write_text(folder, combined.lines)
    write_json(folder / NETWORKS, {view["line"] - 1: view for view in combined.views})
