"""An agent's habits in plain words."""

import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gridvision import Kind, Spec
from scenarios.behaviour.action_cues import action_sentences
from scenarios.behaviour.habits import FEWEST, STILL, Habit, Movement, aims_at, find_habits, heeds, mostly
from scenarios.behaviour.observing import Decisions, Task, observe
from scenarios.behaviour.searching import search_sentences
from scenarios.play.lineups import matchup, with_scripted
from scenarios.storage.agents import Agent

MOST_SENTENCES, MOST_PARTS = 8, 3
NOTABLE = 0.15  # the share of its decisions, or of those with a thing in sight, that puts a habit in the summary

_NOUNS: dict[int, tuple[str, str]] = {
    Kind.OBSTACLE: ("a wall", "walls"),
    Kind.FOE: ("a foe", "foes"),
    Kind.FOE_MISSILE: ("a foe's shot", "foes' shots"),
    Kind.FRIEND: ("a friend", "friends"),
    Kind.FRIEND_MISSILE: ("a friendly shot", "friendly shots"),
}
# What a sentence says, and what the summary does. {} is the object.
_WORDS = {
    Movement.TOWARD: ("heads for {}", "heads for {}"),
    Movement.AWAY: ("moves away from {}", "avoids {}"),
    Movement.BACKING: ("backs away from {}", "avoids {}"),
    Movement.AROUND: ("circles {}", "circles {}"),
    Movement.FACING: ("turns to face {}", "watches {}"),
    Movement.HOVERING: ("stays near {}", "stays near {}"),
    Movement.STILL: ("stands still", "stands still"),
    Movement.SPINNING: ("turns on the spot", "turns on the spot"),
    Movement.BLOCKED: ("pushes against a wall", "gets stuck at walls"),
    Movement.SEARCHING: ("follows its route", "searches"),
    Movement.FOLLOWING: ("follows walls", "follows walls"),
    Movement.PACING: ("goes back and forth", "goes back and forth"),
    Movement.LOOPING: ("goes round in circles", "goes round in circles"),
    Movement.STRAIGHT: ("keeps one course", "keeps one course"),
    Movement.DITHERING: ("moves without getting far", "stays near one spot"),
    Movement.ROAMING: ("wanders", "wanders"),
    Movement.AVOIDING: ("wanders, keeping clear of walls", "wanders"),
}
_OWN_WORDS: dict[tuple[Movement, int | None], tuple[str, str]] = {
    (Movement.TOWARD, Kind.FOE): ("chases {}", "hunts"),
    (Movement.AWAY, Kind.FOE): ("flees from {}", "flees"),
    (Movement.BACKING, Kind.FOE): ("backs away from {}", "flees"),
    (Movement.AROUND, Kind.FOE_MISSILE): ("dodges {}", "dodges {}"),
}
_WITH_OBJECT = (Movement.TOWARD, Movement.AWAY, Movement.BACKING, Movement.AROUND, Movement.FACING, Movement.HOVERING)


@dataclass(frozen=True, eq=False)
class Sentence:
    words: str
    share: float  # of the agent's decisions
    parts: Mapping[str, int]  # those that chiefly decide it, with the number of decisions in which each did
    habits: Sequence[Habit]

    @property
    def percentage(self) -> str:
        return f"{self.share:.0%}" if self.share >= 0.005 else "under 1%"

    @property
    def source(self) -> str:
        """Such as `rules 1, 3`."""
        names = sorted(self.parts, key=lambda name: (len(name), name))
        numbered = [found for name in names if (found := re.fullmatch(r"(\w+) (\d+)", name))]
        if len(numbered) == len(names) > 1:
            return f"{numbered[0][1]}s {', '.join(each[2] for each in numbered)}"
        return ", ".join(names)

    def __str__(self) -> str:
        return f"{self.words} ({self.percentage} of its decisions{f', by {self.source}' * bool(self.parts)})."


@dataclass(frozen=True, eq=False)
class Description:
    summary: str
    sentences: Sequence[Sentence]  # the commonest first
    habits: Sequence[Habit]  # even those too rare for a sentence
    decisions: int
    remarks: Sequence[str] = ()  # on how it searches, and on when it uses the actions that its world has added

    def sentence_for(
        self, parts: Iterable[str], distances: Mapping[int, float], senses: Mapping[str, float] | None = None
    ) -> Sentence | None:
        """The one that covers a decision which these parts decided, given the distance of each kind in sight."""
        deciding = frozenset(parts) if any(habit.parts for habit in self.habits) else frozenset()
        for habit in self.habits:
            in_span = habit.kind is None or habit.near < distances.get(habit.kind, -1) <= habit.far
            sensed = not habit.sensing or ((senses or {}).get(habit.sensing[0], 0) > 0) == habit.sensing[1]
            if habit.parts == deciding and in_span and sensed and habit.with_foe in (None, Kind.FOE in distances):
                return next((sentence for sentence in self.sentences if habit in sentence.habits), None)
        return None

    def sentence_of(self, part: str) -> Sentence | None:
        """The one in which a part has most to do."""
        own = [sentence for sentence in self.sentences if part in sentence.parts]
        return max(own, key=lambda sentence: sentence.parts[part], default=None)


def describe(agent: Agent) -> Task[Description]:
    """Put an agent into words. Scripted players stand in for any others with genes, as they do in `score`."""
    scenario, role = agent.scenario, agent.role
    others = [name for name in scenario.roles if name != role and scenario.controllers[name].genome]
    scenario, _ = matchup(Agent(with_scripted(scenario, others), role))
    decisions = yield from observe(scenario.match, role)
    if decisions is None:
        return Description("It never made a decision.", (), (), 0)
    notation = scenario.match.notation(role)
    takes_turns = notation is not None and notation.used(np.zeros((0, scenario.controllers[role].memory))) is not None
    habits, alike = find_habits(decisions, takes_turns), defaultdict(list)
    for habit in habits:
        alike[_words(habit, decisions) + _sensing(habit, decisions)].append(habit)
    sentences = sorted((_sentence(*each, decisions) for each in alike.items()), key=lambda each: -each.share)
    told = [each for each in sentences if each.share * len(decisions) >= min(FEWEST, len(decisions))]
    uses = action_sentences(decisions, lambda kind: _nouns(kind, decisions.spec)[0])
    remarks = [*search_sentences(decisions.searches), *uses]
    return Description(_summary(habits, decisions), told[:MOST_SENTENCES], habits, len(decisions), remarks)


def _sentence(words: str, habits: list[Habit], decisions: Decisions) -> Sentence:
    own = np.any([habit.decisions for habit in habits], axis=0)
    counts = Counter({name: int((decided & own).sum()) for name, decided in decisions.parts.items()})
    chief = {name: count for name, count in counts.most_common(MOST_PARTS) if count >= NOTABLE * own.sum()}
    return Sentence(words[0].upper() + words[1:], float(own.mean()), chief, habits)


def _nouns(kind: int, spec: Spec) -> tuple[str, str]:
    """For one, and for many."""
    if kind == Kind.FOE and spec.goal:
        return "the target", "the target"
    return _NOUNS.get(kind) or (spec.kind_names[kind].replace("_", " "),) * 2


def _verbs(habit: Habit, spec: Spec) -> tuple[str, str]:
    is_goal = habit.kind == Kind.FOE and spec.goal
    return (None if is_goal else _OWN_WORDS.get((habit.motion, habit.kind))) or _WORDS[habit.motion]


def _words(habit: Habit, decisions: Decisions) -> str:
    spec, moving = decisions.spec, _verbs(habit, decisions.spec)[0]
    thing = "" if habit.kind is None else _nouns(habit.kind, spec)[0] + _span(habit)
    if habit.motion == Movement.HOVERING:
        moving, thing = "stays{}", f"{_span(habit)} of the target"
    at_it = habit.kind is not None and habit.target == habit.kind
    if at_it and habit.motion in (Movement.FACING, Movement.STILL, Movement.SPINNING):
        return f"shoots at {thing}"
    if at_it and habit.motion not in _WITH_OBJECT:
        return f"shoots at {thing}, on the move"
    if habit.shoots and habit.target is None and habit.motion == Movement.STILL:
        return "fires without aiming" + _circumstance(habit, decisions)
    target = "it" if at_it else None if habit.target is None else _nouns(habit.target, spec)[0]
    firing = ", firing when it sees a foe" if decisions.needs_a_foe else ", firing"
    shooting = f", shooting at {target}" if target else firing * habit.shoots
    return moving.format(thing) + ("" if thing else _circumstance(habit, decisions)) + shooting


def _sensing(habit: Habit, decisions: Decisions) -> str:
    if habit.sensing is None:
        return ""
    name, above = habit.sensing
    state = "above 0" if above else "0 or less" if (decisions.senses[name] < 0).any() else "0"
    return f" while {name.replace('_', ' ')} is {state}"


def _span(habit: Habit) -> str:
    def cells(count: float) -> str:
        return f"{count:g} cell{'s' * (count != 1)}"

    if habit.far == math.inf:
        return f" over {cells(habit.near)} away" if habit.near else ""
    return f" {habit.near:g} to {cells(habit.far)} away" if habit.near else f" within {cells(habit.far)}"


def _circumstance(habit: Habit, decisions: Decisions) -> str:
    """Whether a habit with no object belongs to the times when a foe is in sight, or to the others."""
    in_sight = decisions.sightings[Kind.FOE].distance < math.inf
    if decisions.spec.goal or (habit.with_foe is None and not heeds(decisions, in_sight, Kind.FOE)):
        return ""
    comma = "," * (habit.motion == Movement.AVOIDING)
    if mostly(~in_sight[habit.decisions], 0.95):
        return f"{comma} when no foe is in sight"
    telling = habit.with_foe or (mostly(in_sight[habit.decisions], 0.95) and not mostly(in_sight))
    return f"{comma} with a foe in sight" * telling


def _summary(habits: Sequence[Habit], decisions: Decisions) -> str:
    """What it does about things, and then what it does otherwise."""
    searches = any(habit.motion == Movement.SEARCHING for habit in habits)
    deeds = _reactions(habits, decisions, len(decisions) / 10)
    deeds = deeds if deeds or searches else _reactions(habits, decisions, FEWEST)
    otherwise = defaultdict[str, float](float)
    for habit in habits:
        if habit.motion not in _WITH_OBJECT and not (
            searches and habit.target == Kind.FOE and habit.with_foe is not False
        ):
            otherwise[_WORDS[habit.motion][1]] += habit.decisions.mean()
    stands_off = any(each.kind == Kind.FOE and each.near and each.motion != Movement.AWAY for each in habits)
    if "flees" in deeds and ("hunts" in deeds or stands_off):
        deeds = ["keeps its distance from foes", *(deed for deed in deeds if deed not in ("hunts", "flees"))]
    if aims_at(decisions, np.ones(len(decisions), bool), Kind.FOE):
        pursues = "flees" not in deeds and ("hunts" in deeds or otherwise["stands still"] < 0.5)
        deeds = ["hunts", *(deed for deed in deeds if deed != "hunts")] if pursues else [*deeds, "shoots at foes"]
    elif mostly(decisions.shot[decisions.ready], 0.5):
        otherwise["fires when it sees a foe" if decisions.needs_a_foe else "fires at will"] = NOTABLE
    elif not deeds and otherwise["stands still"] > 0.95 and (np.abs(decisions.course) <= STILL).all():
        return "It is idle: it stands still and does nothing."
    both = ", and otherwise ".join(_listed(verbs) for verbs in (deeds, _notable(otherwise)) if verbs)
    return f"It {both}." if both else "It has no single clear way of behaving."


def _reactions(habits: Sequence[Habit], decisions: Decisions, fewest: float) -> list[str]:
    """Each counts by the share that it takes of its chances, which are reckoned as at least the `fewest`."""
    shares = defaultdict[str, float](float)
    for habit in habits:
        only_aims = habit.motion == Movement.FACING and habit.shoots
        if habit.kind is not None and habit.motion in _WITH_OBJECT and not only_aims:
            chances = (decisions.sightings[habit.kind].distance <= min(habit.far, sys.float_info.max)).sum()
            words = _verbs(habit, decisions.spec)[1].format(_nouns(habit.kind, decisions.spec)[1])
            shares[words] += habit.decisions.sum() / max(chances, fewest)
    return _notable(shares)


def _notable(shares: Mapping[str, float]) -> list[str]:
    return sorted((words for words in shares if shares[words] >= NOTABLE), key=lambda words: -shares[words])[:3]


def _listed(verbs: Sequence[str]) -> str:
    return " and ".join([", ".join(verbs[:-1]), verbs[-1]] if len(verbs) > 1 else verbs)
