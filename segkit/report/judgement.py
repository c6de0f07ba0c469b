"""The results of a rating study, for a terminal."""

from collections.abc import Iterator

from segkit.evaluation.comparison import ALPHA
from segkit.evaluation.ratings import Judgement
from segkit.evaluation.verdict import format_p
from segkit.report.tables import aligned


def describe_judgement(judgement: Judgement) -> str:
    return "\n\n".join(_parts(judgement))


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def _parts(judgement: Judgement) -> Iterator[str]:
    yield f"Sheets with ratings: {', '.join(judgement.sheets)}"
    rows = [
        ["System", "Sentences", "Fluency", "Adequacy", "r(F, A)", "r(F, length)", "r(A, length)"]
    ]
    for name, rated in judgement.systems.items():
        figures = (rated.fluency, rated.adequacy, *rated.correlations.values())
        rows.append([name, str(rated.sentences), *map(_figure, figures)])
    yield aligned(rows)
    if judgement.duels:
        rows = [["Sign test", "System", "Against", "Better", "Wins", "Losses", "Ties", "p (Holm)"]]
        for duel in judgement.duels:
            leader = duel.first if duel.wins > duel.losses else duel.second
            better = leader if duel.p_corrected <= ALPHA else "not told apart"
            outcome = (*map(str, (duel.wins, duel.losses, duel.ties)), format_p(duel.p_corrected))
            rows.append([duel.criterion, duel.first, duel.second, better, *outcome])
        yield aligned(rows, left=4)
    if judgement.agreement:
        rows = [["Raters' agreement", "Same grade", "Kappa", "Weighted kappa"]]
        for criterion, found in judgement.agreement.items():
            kappas = map(_figure, (found.kappa, found.weighted_kappa))
            rows.append([criterion, f"{found.same:.0f}%", *kappas])
        yield aligned(rows)
