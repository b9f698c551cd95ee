from dataclasses import dataclass

import numpy as np
import pytest

from controllers.action_rules.design import ActionRules
from gridvision import Kind, bearing, retina, weapon_ready
from gridvision.senses import ray_toward
from gridvision.worlds import Arena, Room, Xpilot
from tests.staging import action_of, arena, decisions, drawn, random_genes, random_map, start

ACTIONS = ["accelerate"] * 2 + ["decelerate"] * 2 + ["null"] + ["shoot"] * 2
FORWARD = {"accelerate": 1, "decelerate": -1, "null": 0, "shoot": 0}


@dataclass
class SlowRule:
    """The fields of 45 genes, in the order in which they are laid out."""

    genes: list[int]

    def __post_init__(self):
        genes = iter(self.genes)
        self.importance = next(genes) + 3
        self.ranges = np.array([np.inf] + [(0, 1, 2, 3, 5, 9, 99)[next(genes) + 3] for _ in range(5)])
        self.colours = np.array([next(genes) for _ in range(6)])
        self.differential = next(genes) > 0
        length = (7 * (next(genes) + 3) + next(genes) + 3) // 2
        self.mask = [next(genes) for _ in range(24)][:length]
        root = next(genes) + 1
        self.threshold = root * abs(root)
        self.decay = (next(genes) + 3) / 10
        self.weight = 2 * next(genes)
        self.displacement = next(genes)
        self.action = ACTIONS[next(genes) + 3]
        self.enabled = next(genes) > -3
        self.activation = 0

    def translate(self, kinds, distances):
        return self.colours[np.where(distances > self.ranges[kinds], Kind.EMPTY, kinds)]

    def process(self, now, before, ring):
        image = self.translate(*now) - (self.translate(*before) if self.differential else 0)
        padded = np.pad(image, 12, "wrap" if ring else "constant")
        images = np.zeros((2, len(image)), int)
        for offset, tap in enumerate(self.mask, -(len(self.mask) // 2)):
            images[0] += tap * padded[12 + offset :][: len(image)]
            images[1] += tap * padded[12 - offset :][: len(image)]
        return max(images, key=max)


class SlowAgent:
    """Processes every rule at every decision."""

    def __init__(self, genes, ring):
        self.rules = [SlowRule(row) for row in genes.reshape(-1, 45).tolist()]
        self.ring = ring
        self.before = self.direction = None

    def act(self, view):
        now = [row.copy() for row in retina(view)]
        if self.before is None:
            self.before, self.direction = now, ray_toward(view, 0.0)
        images = [rule.process(now, self.before, self.ring) for rule in self.rules]
        self.before = now
        self.candidates = [
            index
            for index, rule in enumerate(self.rules)
            if rule.enabled and images[index].max() > rule.threshold and (rule.action != "shoot" or weapon_ready(view))
        ]
        self.strengths = [rule.activation + rule.importance for rule in self.rules]
        self.winner = max(self.candidates, key=self.strengths.__getitem__, default=None)
        for rule in self.rules:
            rule.activation = rule.activation * (1 - rule.decay) if abs(rule.activation) > 1e-6 else 0
        if self.winner is None:
            return 0, 0, 0, 0
        rule, image = self.rules[self.winner], images[self.winner]
        self.rules[(self.winner + rule.displacement) % len(self.rules)].activation += rule.weight
        self.direction = min(np.flatnonzero(image == image.max()), key=lambda pixel: self.effort(pixel, len(image)))
        return FORWARD[rule.action], 0, bearing(view, self.direction), rule.action == "shoot"

    def effort(self, pixel, count):
        """How far a pixel is from the last direction. Of two as far, the one to the right comes first."""
        right = pixel - self.direction
        return min((abs(way), way < 0) for way in ([right - count, right, right + count] if self.ring else [right]))


@pytest.mark.parametrize(
    ("world", "rules", "games"),
    [
        pytest.param(Arena(n_animals=1, sight=2, ticks=8), 2, 2, id="small ring", marks=pytest.mark.kernels),
        pytest.param(Room(rays=5, ticks=8), 2, 2, id="small room", marks=pytest.mark.kernels),
        pytest.param(Arena(n_animals=3, animal_refractory=4), 4, 25, id="ring"),
        pytest.param(Room(), 4, 25, id="room"),
        pytest.param(Arena(n_animals=3), 1, 5, id="one rule"),
        pytest.param(Room(rays=256), 62, 1, id="most rules and rays"),
        pytest.param(Xpilot(rays=8, ticks=1000), 4, 5, id="a mask longer than the ring"),
    ],
)
def test_rules_act_as_their_slow_twin_does(world, rules, games):
    rng, controller = np.random.default_rng(games), ActionRules(rules=rules).build(world.spec())
    for seed in range(games):
        genes = random_genes(controller, rng)
        game = start(world, random_map(rng, 11, 9, 0.06), controller, genes, seed)
        twins = {}
        for body in decisions(game, 24):
            if game.facts.get("lives"):
                break
            twin = twins.setdefault(body, SlowAgent(genes, world.spec().ring))
            assert action_of(game, body) == twin.act(game.view(body))
            bars = game.mind(body)[-1]
            assert (bars.chosen, bars.candidates, list(bars.values)) == (twin.winner, twin.candidates, twin.strengths)


def rule(action, importance=0, sees=Kind.FOE, reach=3, differential=0, weight=0, displacement=0):
    """Genes for a rule that is a candidate when one kind is in range. Its mask is a single 1, and it never decays."""
    colours = [int(kind == sees) for kind in Kind]
    mask = [-3, -1, 1] + [0] * 23
    ending = [-1, -3, weight, displacement, ACTIONS.index(action) - 3, 0]
    return [importance, *[reach] * 5, *colours, differential, *mask, *ending]


def choices(picture, rules, count=1):
    """The first animal's first few actions, in a world where nobody can move."""
    controller = ActionRules(rules=len(rules)).build(Arena().spec())
    game = arena(picture, controller, np.ravel(rules), force=0)
    return [action_of(game, 0) for body in decisions(game, 2 * count) if body == 0]


@pytest.mark.kernels
@pytest.mark.parametrize(
    ("action", "forward", "shoot"), [("accelerate", 1, 0), ("decelerate", -1, 0), ("null", 0, 0), ("shoot", 0, 1)]
)
def test_a_rule_acts_toward_what_it_sees(action, forward, shoot):
    assert choices("a . . . . . . . . . . . V", [rule(action)]) == [(forward, 0, 90, shoot)]


@pytest.mark.parametrize(("picture", "forward"), [("a....V", 1), ("a.....V", 0)])
def test_what_lies_beyond_the_range_threshold_is_empty(picture, forward):
    assert choices(picture, [rule("accelerate", reach=1)]) == [(forward, 0, 0, 0)]


@pytest.mark.parametrize(("side", "forward"), [(190, 1), (210, 0)])
def test_the_last_range_ends_at_99_cells(side, forward):
    """The ship starts in the middle of an empty map."""
    world, genes = Xpilot(rays=8, sight=150), np.array(rule("accelerate", sees=Kind.OBSTACLE))
    game = start(world, drawn("\n".join(["." * side] * side)), ActionRules(rules=1).build(world.spec()), genes, 0)
    assert [action_of(game, body)[0] for body in decisions(game, 1)] == [forward]


def test_a_differential_rule_is_blind_to_what_stands_still():
    assert choices("a..V", [rule("accelerate", differential=1)], 3) == [(0, 0, 0, 0)] * 3


def test_the_more_important_rule_gives_way_while_its_weapon_is_not_ready():
    rules = [rule("decelerate", sees=Kind.OBSTACLE), rule("shoot", importance=1, sees=Kind.OBSTACLE)]
    actions = choices("a.V", rules, 7)
    assert [(forward, shoot) for forward, _, _, shoot in actions] == [(0, 1), *[(-1, 0)] * 5, (0, 1)]


def test_a_winner_passes_its_weight_to_the_rule_at_its_displacement():
    rules = [rule("accelerate", importance=3, weight=1, displacement=1), rule("decelerate")]
    assert [forward for forward, *_ in choices("a..V", rules, 4)] == [1, 1, -1, -1]


def test_a_section_is_a_whole_rule():
    assert ActionRules(rules=2).build(Arena().spec()).sections(np.zeros(90)).tolist() == [0] * 45 + [1] * 45
