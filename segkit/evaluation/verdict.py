"""What a comparison shows, in words."""

from collections.abc import Iterator, Sequence

from segkit.evaluation.comparison import ALPHA, TEST_NAMES, Comparison

_USUAL_LENGTHS = 0.8, 1.2
_STANDINGS = {"better": "Better than", "worse": "Worse than", "level": "Not told apart from"}


def format_p(p: float) -> str:
    """With as many decimals as it takes to show on which side of ALPHA it is."""
    if p < 0.001:
        return "<0.001"
    shown = (f"{p:.{decimals}f}" for decimals in range(3, 18))
    return next(text for text in shown if float(text) != ALPHA or p == ALPHA)


def verdict(comparison: Comparison) -> list[str]:
    """Sentences about the leading metric. The first one can stand alone."""
    metric = next((name for name in comparison.metrics if comparison.style(name).sign), None)
    if metric is None:
        return ["Length alone does not rank systems."]
    if len(comparison.systems) == 1:
        score = comparison.systems[comparison.baseline][metric]
        value, low, high = (
            comparison.style(metric).format(x) for x in (score.value, score.low, score.high)
        )
        label = comparison.style(metric).label
        return [f"{comparison.baseline} scores {value} {label} (95% interval {low} to {high})."]
    parts = (
        _winner,
        _against_baseline,
        _combinations,
        _ties,
        _tuning_noise,
        _other_metrics,
        _lengths,
    )
    return [sentence for part in parts for sentence in part(comparison, metric)]


def method(comparison: Comparison) -> str:
    """How significance was judged."""
    trials = "" if comparison.test == "sign" else f" with {comparison.trials:,} trials"
    pairs = len(comparison.pairs)
    corrected = f", corrected for {pairs} pairs by Holm's method" if pairs > 1 else ""
    return f"{TEST_NAMES[comparison.test]}{trials}{corrected}"


def _listed(names: Sequence[str], last: str = "and") -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} {last} {names[-1]}"


def _winner(comparison: Comparison, metric: str) -> Iterator[str]:
    best, *others = comparison.ranking(metric)
    label, value = (
        comparison.style(metric).label,
        comparison.style(metric).format(comparison.value(best, metric)),
    )
    level = [name for name in others if not comparison.differ(best, name, metric)]
    if not level:
        rest = "every other system" if len(others) > 1 else others[0]
        yield f"{best} is best, with {value} {label}: significantly better than {rest}."
    elif comparison.gain(best, others[-1], metric) == 0:
        yield f"The systems cannot be told apart: each scores {value} {label}."
    else:
        rest = "any other system" if len(level) == len(others) > 1 else _listed(level, "or")
        yield f"{best} leads with {value} {label}, but cannot be told apart from {rest}."


def _against_baseline(comparison: Comparison, metric: str) -> Iterator[str]:
    baseline = comparison.baseline
    others = [name for name in comparison.ranking(metric) if name != baseline]
    for standing, phrase in _STANDINGS.items():
        names = [name for name in others if comparison.standing(name, baseline, metric) == standing]
        changes = (comparison.value(n, metric) - comparison.value(baseline, metric) for n in names)
        signed = (f"{change:+.{comparison.style(metric).digits}f}" for change in changes)
        if entries := [f"{name} ({change})" for name, change in zip(names, signed, strict=True)]:
            yield f"{phrase} {baseline}: {_listed(entries)}."


def _combinations(comparison: Comparison, metric: str) -> Iterator[str]:
    singles = [name for name in comparison.ranking(metric) if name not in comparison.combinations]
    for name in comparison.combinations if singles else ():
        gain = comparison.gain(name, singles[0], metric)
        change = f"{'loses' if gain < 0 else 'gains'} {comparison.style(metric).format(abs(gain))}"
        weight = "significant" if comparison.differ(name, singles[0], metric) else "not significant"
        best = f"the best single system, {singles[0]}"
        result = (
            f"{change} on {best} ({weight})"
            if round(gain, comparison.style(metric).digits)
            else f"scores the same as {best}"
        )
        yield f"Combination {name} {result}."


def _ties(comparison: Comparison, metric: str) -> Iterator[str]:
    """The longest stretches of the ranking in which no two systems differ, but for the leader's."""
    ranking, covered, groups = comparison.ranking(metric), 0, []
    for start in range(len(ranking)):
        end = start + 1
        while end < len(ranking) and not any(
            comparison.differ(name, ranking[end], metric) for name in ranking[start:end]
        ):
            end += 1
        group = ranking[start:end]
        if start and end > covered and len(set(group) - {comparison.baseline}) > 1:
            groups.append(_listed(group))
        covered = max(covered, end)
    if groups:
        yield f"Not told apart from each other: {'; '.join(groups)}."


def _tuning_noise(comparison: Comparison, metric: str) -> Iterator[str]:
    """The tests take the runs as given, so say where another run could turn the result."""
    baseline = comparison.systems[comparison.baseline][metric].runs
    overlapping = [
        name
        for name, scores in comparison.systems.items()
        if comparison.differ(name, comparison.baseline, metric)
        and min(scores[metric].runs) <= max(baseline)
        and min(baseline) <= max(scores[metric].runs)
    ]
    if overlapping:
        yield (
            f"The tuning runs of {_listed(overlapping)} overlap {comparison.baseline}'s, "
            "so confirm the difference with more runs."
        )


def _other_metrics(comparison: Comparison, metric: str) -> Iterator[str]:
    best = comparison.ranking(metric)[0]
    for other in comparison.metrics:
        rival = comparison.ranking(other)[0]
        if comparison.standing(rival, best, other) == "better":
            label = comparison.style(other).label
            yield f"{label} disagrees: it puts {rival} significantly above {best}."


def _lengths(comparison: Comparison, _metric: str) -> Iterator[str]:
    for name in comparison.systems if "length_ratio" in comparison.metrics else ():
        ratio = comparison.value(name, "length_ratio")
        if not _USUAL_LENGTHS[0] <= ratio <= _USUAL_LENGTHS[1]:
            yield f"The output of {name} is {ratio:.2f} times as long as the references."
