"""The last stage."""

from pathlib import Path

from segkit.experiment.context import Context
from segkit.experiment.findings import Findings
from segkit.experiment.stage import Stage, stage
from segkit.experiment.stages.scoring import SCORING_CODE


@stage
class WriteReport(Stage):
    code = (
        *SCORING_CODE,
        "segkit.report",
        "segkit.experiment.results",
        "segkit.experiment.overlap",
    )
    findings: Findings

    def run(self, folder: Path, context: Context) -> None:
        from segkit.experiment.results import write_results

        write_results(self.findings, folder, context)
