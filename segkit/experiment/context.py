"""What a stage may use that is not in its hash, and the way it opens segmenters."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.registry import PluginFile

SEGMENTER = "segmenter"
"""The subfolder in which a stage keeps a fitted segmenter."""


@dataclass(frozen=True)
class Recipe:
    """How to build a segmenter or a chain. A stage's hash takes only the fingerprint."""

    links: list[dict[str, Any]]
    options: Mapping[str, Any]
    lang: str
    tokenized: bool = False
    fingerprint: str = ""


@dataclass(frozen=True)
class Context:
    """Plugins and programs reach a hash through the fingerprints of the segmenters that use them.

    So editing one plugin's file leaves the other systems' stages as they are.
    """

    threads: int
    root: Path
    plugins: list[PluginFile]
    programs: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By the key of a segmenter's stage, the options that a saved folder is not trusted with."""

    def build(self, recipe: Recipe) -> Preprocessor:
        return Preprocessor(
            recipe.links,
            recipe.lang,
            options=recipe.options,
            tokenized=recipe.tokenized,
            plugins=self.plugins,
            threads=self.threads,
            root=self.root,
        )

    def open(self, fitted: Path) -> Preprocessor:
        """The segmenter in the folder of a `fit` stage."""
        options = self.programs[fitted.name]
        return Preprocessor.load(
            fitted / SEGMENTER, self.plugins, options=options, threads=self.threads, root=self.root
        )
