"""The memory and the disk that training takes, by the size of its text.

The figures lie a little above what was measured on texts of up to 250 million tokens.
"""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from segkit.errors import SegkitError
from segkit.memory import PROGRAM_BYTES, gigabytes
from segkit.translation.pruning import LARGE_TEXT
from segkit.translation.settings import TrainingSettings
from segkit_decoder.parallel import thread_count

if TYPE_CHECKING:
    from segkit_decoder.resources import Cluster, Resources

_TEXT_BYTES_PER_TOKEN = 6
"""In UTF-8. Most texts have shorter tokens, so a guess from this refuses no text that fits."""
_TASK, _TASK_PER_TOKEN = 450_000_000, 150
"""What a thread works in. A small text cannot fill that."""
_LINES_AND_CACHES, _LINES_AND_CACHES_PER_TOKEN = 700_000_000, 80
_LEAST_TOKENS_FOR_A_CLUSTER = 4_000_000


class _PerToken(NamedTuple):
    """In bytes."""

    source_memory: int
    target_memory: int
    waiting: int
    """For each target token, the sorted runs, which wait in memory or on disk."""
    model: int
    """For each target token."""


_PRUNED, _WHOLE = _PerToken(18, 58, 250, 65), _PerToken(30, 220, 400, 200)


class Needs(NamedTuple):
    tokens: int
    memory: int
    """The least, with one thread."""
    further_thread: int
    waiting: int
    model: int

    @classmethod
    def of_tokens(cls, sources: Sequence[int], target: int, settings: TrainingSettings) -> Needs:
        """`sources` has a number for each segmenter. A lattice holds the target for each, too."""
        rates = _PRUNED if settings.prunes and target >= LARGE_TEXT else _WHOLE
        return cls._of(sum(sources), target * len(sources), rates, settings)

    @classmethod
    def of_bytes(cls, source: int, target: int, settings: TrainingSettings) -> Needs:
        """A first guess, before the text is segmented. It errs on the low side."""
        source, target = (size // _TEXT_BYTES_PER_TOKEN for size in (source, target))
        return cls._of(source, target, _PRUNED if settings.prunes else _WHOLE, settings)

    @classmethod
    def _of(cls, source: int, target: int, rates: _PerToken, settings: TrainingSettings) -> Needs:
        tokens = source + target
        task = min(_TASK, _TASK_PER_TOKEN * tokens)
        memory = PROGRAM_BYTES + task + min(_LINES_AND_CACHES, _LINES_AND_CACHES_PER_TOKEN * tokens)
        memory += rates.source_memory * source + rates.target_memory * target
        memory += settings.kind.table_bytes * tokens
        return cls(tokens, memory, task, rates.waiting * target, rates.model * target)

    def resources(
        self, memory: int, threads: int | None, folder: Path | None, cluster: Cluster | None = None
    ) -> Resources:
        """As many of the threads as fit in `memory`. Refuses a training that cannot fit."""
        from segkit_decoder.resources import Resources

        if self.memory > memory:
            raise SegkitError(
                f"Training on about {self.tokens:,} tokens needs {gigabytes(self.memory)} of "
                f"memory, and may use {gigabytes(memory)}. Raise --memory if the machine has "
                "more, or train on less text."
            )
        further = min(
            thread_count(threads) - 1, (memory - self.memory) // max(self.further_thread, 1)
        )
        # Memory that was freed is not always given back, so only half of the rest is used.
        spare = (memory - self.memory - further * self.further_thread) // 2
        self._check_disk(max(self.waiting - spare, 0) + self.model, folder)
        is_large = self.tokens >= _LEAST_TOKENS_FOR_A_CLUSTER
        return Resources(1 + further, spare, folder, cluster if is_large else None)

    def _check_disk(self, needed: int, folder: Path | None) -> None:
        place = folder or tempfile.gettempdir()
        if needed > (free := shutil.disk_usage(place).free):
            raise SegkitError(
                f"Training on about {self.tokens:,} tokens needs {gigabytes(needed)} on disk, and "
                f"{place} has {gigabytes(free)} free. Make room, or write to another disk."
            )
