"""The few sentences that open a report: warnings, verdicts and the clearest differences."""

from collections.abc import Iterator
from dataclasses import dataclass

from evolution.progress import FEWEST
from scenarios.analysis.comparisons import Comparison
from scenarios.analysis.findings import Condition, Findings, other_share

WORTH_FINDING = 0.1  # a gain in the share of wins


@dataclass(frozen=True)
class Headline:
    tag: str  # a word or two, such as the verdict
    subject: str
    text: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.tag}. {self.text}"


def headlines(findings: Findings) -> list[Headline]:
    found = list(_warnings(findings))
    found += [_verdict(condition) for condition in findings.conditions if condition.is_duel]
    for (first, second), share in findings.cross_play.items():
        if share.low > 0.5 or share.high < 0.5:
            winner, loser, share = (first, second, share) if share.value > 0.5 else (second, first, other_share(share))
            found.append(Headline("stronger", winner, f"Its final champions win {share:.0%} against those of {loser}."))
    for role in findings.roles:
        pairs = [pair for pair in findings.comparisons if pair.role == role]
        if clear := [pair for pair in pairs if pair.significant]:
            found += map(_difference, clear)
        elif pairs:
            found.append(_difference(min(pairs, key=lambda pair: (pair.p, -abs(pair.difference.value)))))
        else:
            found += [_score(condition, role) for condition in findings.with_role(role)]
    return found


def _warnings(findings: Findings) -> Iterator[Headline]:
    if not findings.is_study:
        yield from (Headline("incomplete", findings.name, problem.text) for problem in findings.problems)
    elif findings.problems:
        total = len(findings.problems) + len(list(findings.runs()))
        text = f"{len(findings.problems)} of {total} runs failed or are unfinished. They are listed, and in no figure."
        yield Headline("incomplete", findings.name, text)


def _verdict(condition: Condition) -> Headline:
    verdict = condition.verdict
    if verdict is None:
        return Headline("no verdict", condition.name, f"Progress can be judged from generation {FEWEST} on.")
    if condition.pooled:
        text = f"Late champions win {verdict.gain + 0.5:.0%} against other runs' from a quarter of the way."
    else:
        text = f"From a quarter of the way to the end, champions' share of wins changed by {verdict.gain:+.0%}."
    if verdict.word == "cycling":
        rivals = "the generation before" if verdict.lag == 1 else f"{verdict.lag} generations before"
        text += f" They win {verdict.recent:.0%} against rivals of {rivals}, but {verdict.older:.0%} against all older."
    if verdict.word == "level" and verdict.gain.high > WORTH_FINDING:
        text += " That does not rule out progress: more runs could tell."
    if len(condition.runs) > 1 and not condition.pooled:
        text += f" This is run {condition.runs[0].number} alone: two runs are too few to pool."
    return Headline(verdict.word, condition.name, text)


def _difference(pair: Comparison) -> Headline:
    evidence = (
        f"{pair.difference:+,.1f} in fitness, Cliff's delta {pair.effect:+.2f}, corrected p {pair.corrected_p:.2g}"
    )
    tag, lead = ("differs", "") if pair.significant else ("no clear difference", "The nearest to one is ")
    return Headline(tag, pair.role, f"{lead}{pair.first} against {pair.second}: {evidence}.")


def _score(condition: Condition, role: str) -> Headline:
    rival = " against a scripted player" if condition.coevolves else ""
    return Headline(
        "score", f"{condition.name}, {role}", f"Fitness {condition.fitness(role):,.1f} on fresh seeds{rival}."
    )
