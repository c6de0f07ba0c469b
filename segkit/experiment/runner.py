"""Brings stages to their end: finds them in the store, or has them computed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from segkit.experiment.context import Context
from segkit.experiment.stage import Stage, with_needs
from segkit.experiment.store import Store
from segkit.memory import Memory


@dataclass
class Runner:
    store: Store
    context: Context
    scheduler: str | None = None
    threads: int | None = None
    memory: Memory = None
    """Both as the user gave them. Without, a cluster's workers use what they have."""
    computed_at_once: list[Stage] = field(default_factory=list)

    @contextmanager
    def marking(self, purpose: str) -> Iterator[None]:
        """Note the stages that were used, so that pruning keeps them. After a failure, those of
        the run before stay too."""
        try:
            yield
        except BaseException:
            with suppress(OSError):
                self.store.mark(purpose, list(self.context.finished.values()), alone=False)
            raise
        self.store.mark(purpose, self.context.finished.values(), alone=True)

    def fetch_at_once(self, goal: Stage) -> None:
        """In this thread and without a word: for quick stages, whose faults should come first."""
        for stage in with_needs([goal], skip=self.context.has):
            finished = self.store.find(stage, self.context)
            if not finished:
                finished = self.store.compute(stage, self.context)
                self.computed_at_once.append(stage)
            self.context.finished[stage.id] = finished

    def missing(self, goals: Iterable[Stage]) -> list[Stage]:
        """The stages that may have to be computed, each after its needs.

        Outside segmenters that have run before run again now, to see whether they have changed.
        """
        unfinished = with_needs(goals, skip=self.context.has)
        while True:
            reruns = []
            for stage in unfinished:
                if not all(map(self.context.has, stage.needs)):
                    continue
                if finished := self.store.find(stage, self.context):
                    self.context.finished[stage.id] = finished
                elif stage.always_runs and self.store.has_run(stage, self.context):
                    reruns.append(stage)
            self.compute(reruns, quietly=True)
            unfinished = [stage for stage in unfinished if not self.context.has(stage)]
            if not reruns:
                return unfinished

    def compute(self, stages: list[Stage], *, quietly: bool = False) -> None:
        """dask is imported only now, so that a finished run need not wait for it."""
        if not stages:
            return
        from segkit.experiment.cluster import WorkerLimits, compute_on_cluster
        from segkit.experiment.progress import StageProgress
        from segkit.experiment.schedule import compute_here

        progress = StageProgress(len(stages), quiet=quietly)
        if self.scheduler:
            limits = WorkerLimits(self.threads, self.memory)
            compute_on_cluster(self.scheduler, stages, self.store, self.context, limits, progress)
        else:
            compute_here(stages, self.store, self.context, progress)
