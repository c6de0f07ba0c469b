"""A whole metric. Try it with: segkit score FILE --ref REFERENCE --plugin metric.py"""

import segkit


class Exact(segkit.Metric):
    """The percentage of lines that equal a reference."""

    name = "exact"

    def statistics(self, lines):
        return [100 if line.output in line.references else 0 for line in lines]


@segkit.hookimpl
def segkit_metrics():
    return [Exact]
