"""A segmenter as the analyzer of a scikit-learn vectorizer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from segkit.segmentation.pipeline import Preprocessor
from segkit.segmentation.registry import PluginFiles
from segkit.segmentation.spec import Spec
from segkit.text.reader import clean_line


@dataclass
class Analyzer:
    """For scikit-learn: a function from a document to its folded tokens, without punctuation."""

    segmenter: Spec
    lang: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    plugins: PluginFiles = None

    @cached_property
    def _preprocessor(self) -> Preprocessor:
        return Preprocessor(self.segmenter, self.lang, options=self.options, plugins=self.plugins)

    def __call__(self, document: str) -> list[str]:
        lines = self._preprocessor.tokens(map(clean_line, document.splitlines()))
        return [token for line in lines for token in line if any(map(str.isalnum, token))]

    def __getstate__(self) -> dict[str, Any]:
        """A pickle, as of a pipeline, holds the segmenter's name and not its model."""
        return {key: value for key, value in vars(self).items() if key != "_preprocessor"}
