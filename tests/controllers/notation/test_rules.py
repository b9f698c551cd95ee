import numpy as np
import pytest

from controllers.action_rules.design import ActionRules
from controllers.action_rules.kernel import RULE, RuleAction
from controllers.action_rules.masks import spectrum, spectrum_in_brief
from controllers.action_rules.notation import RuleNotation
from gridvision import GridvisionError, Kind
from gridvision.worlds.arena import Arena

SPEC = Arena().spec()

# Figure 5: role, action, I, RT, DP, CT, C, W, D.
FIGURE_5 = [
    ("animals", "null", 6, [9, 5, 1, 2, 1], False, [0, 2, 3, -1, 2, -3], 0, -2, 0.6),
    ("animals", "shoot", 6, [5, 99, 3, 9, 5], True, [-2, 2, 1, 3, 2, -1], -3, -6, 0.3),
    ("avatar", "decelerate", 1, [9, 9, 2, 99, 9], False, [-2, -3, 3, 0, 2, 0], 2, -2, 0.6),
    ("avatar", "decelerate", 4, [3, 0, 5, 2, 2], False, [-1, -3, 0, 0, 1, 2], 0, -6, 0.3),
    ("avatar", "decelerate", 2, [5, 2, 1, 1, 0], True, [-1, 2, -3, 0, -2, 1], 0, -2, 0.4),
    ("avatar", "shoot", 6, [9, 2, 3, 9, 9], False, [-1, -1, -2, 3, 2, 0], 0, -4, 0.6),
]
FIELDS = ("action", "importance", "ranges", "differential", "colours", "connection", "weight", "decay")


def notation(role="animals", rules=4):
    return RuleNotation(ActionRules(rules=rules), SPEC, role)


def decoded(genes):
    """The rules as the kernel meets them."""
    controller = ActionRules(rules=len(genes) // 45).build(SPEC)
    return controller.params(controller.genome.check(genes))[0].view(RULE)


@pytest.mark.parametrize("printed", FIGURE_5)
def test_the_papers_rules_encode_and_decode_to_the_printed_values(printed):
    role, action, importance, ranges, differential, colours, connection, weight, decay = printed
    genes = notation(role).genes([dict(zip(FIELDS, printed[1:], strict=True))] * 4)

    rule = decoded(genes)[0]
    avatar, animal = ([2, 3], [4, 5]) if role == "animals" else ([4, 5], [2, 3])
    assert rule.ranges[[1, *avatar, *animal]].tolist() == ranges
    assert rule.colours[[0, 1, *avatar, *animal]].tolist() == colours
    assert (rule.action, rule.importance, rule.differential) == (RuleAction[action.upper()], importance, differential)
    assert (rule.target, rule.weight, rule.decay) == (connection % 4, weight, decay)

    word = {"decelerate": "Backwards"}.get(action, action.title())
    assert notation(role).lines(np.array(genes))[0] == (
        f"1. {word}: I = {importance}, RT = {ranges}, DP = {str(differential).lower()}, CT = {colours}, "
        f"C = {connection}, W = {weight}, D = {decay}"
    )


def test_the_papers_avatar_colours_animals_2_and_its_own_missiles_3():
    (rule,) = decoded(notation("avatar", 1).genes([dict(zip(FIELDS, FIGURE_5[-1][1:], strict=True))]))
    assert (rule.colours[Kind.FOE], rule.colours[Kind.FRIEND_MISSILE]) == (2, 3)


@pytest.mark.parametrize("role", ["animals", "avatar"])
def test_any_genes_come_back_from_their_fields_as_the_same_rules(role):
    for genes in np.random.default_rng(0).integers(-3, 4, (50, 180)):
        again = notation(role).genes(notation(role).fields(genes))
        assert decoded(again).tobytes() == decoded(genes).tobytes()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"importance": 7}, "rule.1.importance: must be a whole number from 0 to 6, but is 7"),
        ({"ranges": {"foe": 4}}, "rule.1.ranges.foe: must be one of 0, 1, 2, 3, 5, 9, 99, but is 4"),
        ({"ranges": [1, 2]}, r"needs 5 numbers \(obstacle, avatar, avatar missile, animal, animal missile\)"),
        ({"colours": {"obstacel": 1}}, "Did you mean obstacle"),
        ({"mask": [1] * 25}, "up to 24 numbers, but has 25"),
        ({"mask": [True]}, "rule.1.mask: must be a list of numbers"),
        ({"mask": [0.5]}, "rule.1.mask: must be one of -3"),
        ({"weight": 3}, "must be one of -6, -4, -2, 0, 2, 4, 6, but is 3"),
        ({"weight": 10**400}, "rule.1.weight"),
        ({"decay": 0.25}, "rule.1.decay: must be one of 0, 0.1"),
        ({"treshold": 1}, "Did you mean threshold"),
    ],
)
def test_a_value_that_no_gene_stands_for_is_refused(fields, message):
    with pytest.raises(GridvisionError, match=message):
        notation().genes([{"action": "shoot"} | fields])


@pytest.mark.parametrize("n_rays", [12, 68])
def test_the_spectrum_is_the_gain_on_each_wave(n_rays):
    mask = np.random.default_rng(1).integers(-3, 4, 20)
    waves = np.exp(2j * np.pi * np.outer(np.arange(n_rays // 2 + 1), np.arange(20)) / n_rays)
    assert spectrum(mask, n_rays) == pytest.approx(np.abs(waves @ mask), abs=1e-8)


@pytest.mark.parametrize(
    ("mask", "shape"),
    [([1] * 24, "low-pass"), ([1, -1], "high-pass"), ([1, 1, -1, -1], "band-pass"), ([2], "flat"), ([], "none")],
)
def test_a_mask_is_named_for_what_it_passes(mask, shape):
    assert spectrum_in_brief(mask, SPEC).startswith(f"Spectrum: {shape}")
