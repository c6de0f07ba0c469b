"""The checks of `segkit plugins check`, for a plugin's own tests."""

from typing import Any

from segkit.segmentation.checking import CheckReport, plugins_check
from segkit.segmentation.contract import Segmenter


def check_segmenter(segmenter: str | type[Segmenter], **arguments: Any) -> CheckReport:
    """Raise AssertionError if the named segmenter, or this class, breaks the contract.

    The keyword arguments are those of `segkit.plugins_check`.
    """
    __tracebackhide__ = True
    report = plugins_check(segmenter, **arguments)
    if not report.passed:
        faults = (f"{check}: {fault}" for check, fault in report.faults.items() if fault)
        name = getattr(segmenter, "name", segmenter)
        raise AssertionError("\n".join([f"{name} breaks the contract.", *faults]))
    return report
