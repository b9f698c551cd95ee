"""What a report says of the differences between conditions, and of a sweep's factors: headlines and tables."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from evolution.intervals import Estimate
from scenarios.analysis.comparisons import CROSS_PLAY, FINAL, FITNESS, LARGE, POPULATION, Comparison, min_permutation_p
from scenarios.analysis.findings import Findings, other_share
from scenarios.analysis.run_metrics import TO_TARGET, WHILE_LEARNING
from viewer.reports.blocks import Grid, Headline, as_figures, fitness_format

MOST_HEADLINES = 6  # of pairs that differ in one role's fitness
MOST_ROWS = 300  # of a table on the page. Its CSV file has them all
SIGN = "Difference is First minus Second, so it is positive if First is higher."


def cross_play_headlines(findings: Findings) -> Iterator[Headline]:
    for each in findings.comparisons:
        if each.measure == CROSS_PLAY and each.significant:
            share, winner, loser = findings.cross_play[each.first, each.second], each.first, each.second
            if share.value < 0.5:
                share, winner, loser = other_share(share), loser, winner
            text = f"Its final champions win {share:.0%} against those of {loser}."
            yield Headline("stronger", winner, text)


def factor_headlines(findings: Findings, role: str) -> Iterator[Headline]:
    """One for each factor, by its clearest effect on fitness; and one for each two that interact."""
    effects = [each for each in findings.effects if each.role == role]
    for factor in findings.sweep.factors:
        own, subject = [each for each in effects if each.factor == factor and not each.across], f"{factor}, for {role}"
        for about, of_fitness in _final_measures(own, subject):
            if clear := [each for each in of_fitness if each.significant]:
                largest = max(clear, key=lambda each: abs(each.difference.value))
                yield Headline("matters", about, f"{_evidence(largest)}.")
            else:
                yield _nothing_shown(min(of_fitness, key=_doubt), about, "no clear effect")
        yield from _other_measures(own, subject, "matters")
    for each in effects:
        if each.across and each.measure in FINAL and each.significant:
            text = f"Its effect depends on another factor. For {each.across}, the gain from {_evidence(each)}."
            yield Headline("interacts", f"{each.factor}, for {role}", text)


def pair_headlines(findings: Findings, role: str) -> Iterator[Headline]:
    pairs = [each for each in findings.pairs if each.role == role]
    for about, of_fitness in _final_measures(pairs, role):
        clear = sorted((each for each in of_fitness if each.significant), key=_doubt)
        yield from (Headline("differs", about, f"{_evidence(each)}.") for each in clear[:MOST_HEADLINES])
        if more := len(clear[MOST_HEADLINES:]):
            yield Headline("differs", about, f"{more} more pairs differ. See the table of comparisons.")
        if not clear:
            yield _nothing_shown(min(of_fitness, key=_doubt), about, "no clear difference")
    yield from _other_measures(pairs, role, "differs")


def population_tables(findings: Findings) -> Iterator[Grid]:
    caption = "Each run counts as one observation. A corrected p below 0.05 shows a difference."
    if rows := [each for each in findings.pairs if each.measure == POPULATION]:
        yield _table("Populations compared", caption, rows, "other-comparisons")


def pair_tables(findings: Findings) -> Iterator[Grid]:
    caption = (
        "Each run counts as one observation. Two conditions are said to differ if the corrected p, which allows for "
        "all the tests in this report, is below 0.05. The intervals are Welch's, and are not corrected. Cliff's delta "
        "is +1 if every run of the first condition beats every run of the second."
    )
    if rows := [each for each in findings.pairs if each.measure == FITNESS]:
        yield _table("Conditions compared", caption, rows, "comparisons")
    if rows := [each for each in findings.pairs if each.measure in (WHILE_LEARNING, TO_TARGET)]:
        yield _table("Speed of learning compared", speed_caption(findings), rows, "other-comparisons")
    if rows := [each for each in findings.pairs if each.measure not in (*FINAL, WHILE_LEARNING, TO_TARGET)]:
        caption = "What the world measured in the final champions' games."
        yield _table("Facts compared", caption, rows, "other-comparisons", folded=True)


def effect_tables(findings: Findings) -> Iterator[Grid]:
    caption = (
        "Each effect is averaged over the levels of the other factors. A row that names two factors is an interaction: "
        "how much the effect of one depends on the other. A factor is said to matter if the corrected p, which allows "
        "for all the tests in this report, is below 0.05. The intervals are not corrected."
    )
    if rows := [each for each in findings.effects if each.measure in FINAL]:
        yield _table("Effects on fitness", caption, rows, "effects")
    if rows := [each for each in findings.effects if each.measure not in FINAL]:
        title = "Effects on the speed of learning, and on facts"
        yield _table(title, speed_caption(findings), rows, "effects", folded=True)


def speed_caption(findings: Findings) -> str:
    terms = (
        f"For {role}, those are episodes {each.start:,.0f} to {each.end:,.0f}, "
        f"and the target is {each.target:{fitness_format(each.target)}}."
        for role, each in findings.learning_targets.items()
    )
    return (
        "Fitness while learning is the champions' mean fitness on fresh seeds, over the episodes that all runs "
        f"played. {' '.join(terms)} A run that never reaches the target counts as reaching it at the end."
    )


def _final_measures(comparisons: Sequence[Comparison], subject: str) -> Iterator[tuple[str, list[Comparison]]]:
    """The comparisons of populations and those of champions, each with the subject of its headlines."""
    for measure, about in ((POPULATION, f"{subject}, populations"), (FITNESS, subject)):
        if found := [each for each in comparisons if each.measure == measure]:
            yield about, found


def _doubt(each: Comparison) -> tuple[float, float]:
    return each.p, -abs(each.difference.value) / (each.spread or 1)


def _evidence(each: Comparison) -> str:
    size = f"{each.difference:+{_spec(each.difference)}} in {each.measure}"
    delta = "" if each.factor else f", Cliff's delta {each.effect:+z.2f}"
    return f"{each.first} against {each.second}: {size}{delta}, corrected p {each.corrected_p:.2g}"


def _nothing_shown(nearest: Comparison, subject: str, otherwise: str) -> Headline:
    text, spec = f"The clearest difference is {_evidence(nearest)}.", _spec(nearest.difference)
    if np.isinf(nearest.detectable):
        studies = f"{1 / min_permutation_p(nearest.counts):,.0f}"
        text += " So few runs cannot show a difference."
        text += f" Chance alone gives one side all the best runs in 1 study out of {studies}."
    elif nearest.detectable:
        text += f" These runs would probably detect a real difference of {nearest.detectable:{spec}} or more."
    if nearest.difference.value and (runs := nearest.runs_to_show(nearest.difference.value)):
        text += f" If this difference is real, about {max(runs, nearest.runs + 1)} runs per condition would show it."
    elif nearest.too_few_runs and (runs := nearest.runs_to_show(LARGE * nearest.spread)):
        text += f" About {runs} runs per condition would show a large difference."
    if nearest.too_few_runs:
        return Headline("too few runs", subject, text)
    return Headline(otherwise, subject, text)


def _other_measures(comparisons: Iterable[Comparison], subject: str, tag: str) -> Iterator[Headline]:
    """One headline for the speed of learning and one for the facts, if any differs, with the clearest of each."""
    clear = sorted((each for each in comparisons if each.significant and each.measure not in FINAL), key=_doubt)
    if speeds := [each for each in clear if each.measure in (WHILE_LEARNING, TO_TARGET)]:
        yield Headline(tag, f"{subject}, speed of learning", f"{_evidence(speeds[0])}.")
    if facts := [each for each in clear if each.measure not in (WHILE_LEARNING, TO_TARGET)]:
        others = dict.fromkeys(each.measure for each in facts if each.measure != facts[0].measure)
        also = f" There are also differences in {', '.join(others)}." if others else ""
        yield Headline(tag, f"{subject}, facts", f"{_evidence(facts[0])}.{also}")


def _table(title: str, caption: str, comparisons: Sequence[Comparison], file: str, folded: bool = False) -> Grid:
    caption += f" {SIGN} These rows are also in {file}.csv, in the folder beside this page."
    if len(comparisons) > MOST_ROWS:
        caption += f" These are the {MOST_ROWS} clearest of {len(comparisons):,}."
        comparisons = sorted(comparisons, key=_doubt)[:MOST_ROWS]
    labels = [_labels(each) for each in comparisons]
    rows = [words | _figures(each) for words, each in zip(labels, comparisons, strict=True)]
    return Grid(title, caption, list(rows[0]), [list(row.values()) for row in rows], len(labels[0]), folded)


def _labels(each: Comparison) -> dict[str, object]:
    labels: dict[str, object] = {"Role": each.role, "Measure": each.measure}
    if each.factor:
        labels["Factor"] = f"{each.factor}, for {each.across}" if each.across else each.factor
    return labels | {"First": each.first, "Second": each.second}


def _figures(each: Comparison) -> dict[str, object]:
    return {
        "Difference": as_figures(each.difference, f"+{_spec(each.difference)}"),
        **({} if each.factor else {"Cliff's delta": f"{each.effect:+z.2f}"}),
        "p": f"{each.p:.2g}",
        "Corrected p": f"{each.corrected_p:.2g}",
    }


def _spec(figure: Estimate) -> str:
    """About three digits, whether it is a count of episodes or a share of wins."""
    size = max(abs(figure.low), abs(figure.high))
    return f"z,.{int(np.clip(2 - np.floor(np.log10(size or 1)), 0, 6))}f"
