"""The stages whose files make up a folder under `models/`."""

from dataclasses import dataclass, field

from segkit.experiment.stages.combining import TuneCombination, WriteManifest
from segkit.experiment.stages.outside import TrainOutside
from segkit.experiment.stages.training import ModelStage
from segkit.experiment.stages.translating import Tune


@dataclass
class ModelParts:
    """A system has a `model`. A combination or a cascade has a `manifest`, and `inner` models."""

    model: ModelStage | None = None
    tuning: Tune | TuneCombination | None = None
    manifest: WriteManifest | None = None
    outside: TrainOutside | None = None
    """Another toolkit's model, which segkit cannot open."""
    inner: dict[str, "ModelParts"] = field(default_factory=dict)
    """By their folders."""
