"""Action rules as named fields, and in the notation of Vardy's Figure 5.

The paper lists kinds by role, and our genes list them as the viewer meets them: foes, then friends. The
two orders agree for an animal. For the avatar, the pairs change places.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal

import numpy as np

from controllers.action_rules.filters import MAX_MASK
from controllers.action_rules.kernel import (
    RANGES,
    RULE_ACTIONS,
    STATE,
    Gene,
    RuleAction,
    genes_per_rule,
    places_of,
)
from controllers.action_rules.masks import spectrum_in_brief
from gridvision.errors import SettingError, brief, within
from gridvision.notation import Notation, Number, Part, Switch, Use, by_name
from gridvision.physics.state import Kind
from gridvision.settings import Settings, setting, worded
from gridvision.spec import Spec

GENES = range(-3, 4)
PAPERS_KINDS = ("empty", "obstacle", "avatar", "avatar missile", "animal", "animal missile")
PAPERS_ORDERS = {
    "animals": tuple(Kind),
    "avatar": (Kind.EMPTY, Kind.OBSTACLE, Kind.FRIEND, Kind.FRIEND_MISSILE, Kind.FOE, Kind.FOE_MISSILE),
}
PAPERS_ACTIONS = {"accelerate": "Forwards", "decelerate": "Backwards", "null": "Null", "shoot": "Shoot"}

# The fields that one gene decides: where it is, and what each of its values stands for.
ONE_GENE: dict[str, tuple[Gene, list]] = {
    "action": (Gene.ACTION, [RuleAction(action).name.lower() for action in RULE_ACTIONS]),
    "enabled": (Gene.ENABLED, [gene > -3 for gene in GENES]),
    "importance": (Gene.IMPORTANCE, [gene + 3 for gene in GENES]),
    "differential": (Gene.DIFFERENTIAL, [gene > 0 for gene in GENES]),
    "threshold": (Gene.THRESHOLD, [(gene + 1) * abs(gene + 1) for gene in GENES]),
    "connection": (Gene.DISPLACEMENT, list(GENES)),
    "weight": (Gene.WEIGHT, [2 * gene for gene in GENES]),
    "decay": (Gene.DECAY, [(gene + 3) / 10 for gene in GENES]),
}

ByKind = dict[str, Number] | list[Number]


class Rule(Settings):
    """The fields of one `[[rule]]`."""

    action: Literal["accelerate", "decelerate", "null", "shoot"] = setting(..., "What it does when it wins.")
    enabled: bool = setting(True, "A rule that is not enabled never acts.")
    importance: int = setting(3, "Added to its activation, to give its strength.", 0, 6)
    ranges: ByKind = worded({}, "Beyond these distances, things look empty.", "a table or a list of numbers")
    colours: ByKind = worded({}, "The number that each kind becomes.", "a table or a list of numbers")
    differential: bool = setting(False, "Subtract the previous image from this one.")
    mask: list[Number] = worded([1], "Swept along the image, both ways.", "a list of numbers")
    threshold: int = setting(0, "The processed image's peak must exceed this.")
    connection: int = setting(0, "How many rules further on its weight goes.", -3, 3)
    weight: int = setting(0, "Added to that rule's activation when this one wins.")
    decay: float = setting(0.3, "The share of its activation lost in a decision.")


def kinds_in_papers_order(role: str, spec: Spec) -> dict[int, str]:
    """Each kind as this role sees it, with its name. Roles that are not the paper's keep our names and order."""
    if role not in PAPERS_ORDERS or spec.kinds:
        return {kind: name.replace("_", " ") for kind, name in enumerate(spec.kind_names)}
    return dict(zip(PAPERS_ORDERS[role], PAPERS_KINDS, strict=True))


class RuleNotation(Notation):
    key: ClassVar = "rule"
    size_option: ClassVar = "rules"

    def fields(self, genes: np.ndarray) -> list[Part]:
        return [_fields(rule, self.spec.kind_names) for rule in genes.reshape(-1, genes_per_rule(self.spec)).tolist()]

    def genes(self, parts: Sequence[Part]) -> list[float]:
        genes: list[float] = []
        for index, part in enumerate(parts):
            rule = Rule.read(part, self.numbered(index))
            with within(self.numbered(index)):
                genes += self._genes(rule)
        return genes

    def guide(self) -> str:
        return (
            "action: accelerate, decelerate, null or shoot.  importance: 0 to 6.\n"
            "ranges: 0, 1, 2, 3, 5, 9 or 99 cells.  colours: -3 to 3.  mask: up to 24 numbers from -3 to 3.\n"
            "threshold: -4, -1, 0, 1, 4, 9 or 16.  connection: -3 to 3 rules further on.\n"
            "weight: an even number from -6 to 6.  decay: 0 to 0.6, in tenths."
        )

    def lines(self, genes: np.ndarray, use: Use | None = None) -> list[str]:
        lines = []
        for index, rule in enumerate(self.fields(genes)):
            lines.append(f"{index + 1}. {self.as_printed(rule)}")
            if rule["enabled"]:
                mask = " ".join(map(str, rule["mask"])) or "of length zero"
                lines += [
                    f"   Mask {mask}; threshold {rule['threshold']}",
                    f"   {spectrum_in_brief(rule['mask'], self.spec)}",
                ]
                if use:
                    lines.append(f"   Acted in {use.calls[index] / max(use.decisions, 1):.1%} of decisions.")
            lines.append("")
        kinds = list(kinds_in_papers_order(self.role, self.spec).values())
        return [
            *lines,
            "I importance, RT range thresholds, DP differential processing, CT colour translation,",
            "C connection, W weight, D decay.",
            f"RT is for [{', '.join(kinds[1:])}]. CT is for empty, and then the same.",
        ]

    def as_printed(self, rule: Part) -> str:
        """One rule's fields, as Figure 5 prints them."""
        kinds = [self.spec.kind_names[kind] for kind in kinds_in_papers_order(self.role, self.spec)]
        ranges, colours = [rule["ranges"][kind] for kind in kinds[1:]], [rule["colours"][kind] for kind in kinds]
        return (
            f"{'' if rule['enabled'] else '(off) '}{PAPERS_ACTIONS[rule['action']]}: I = {rule['importance']}, "
            f"RT = {ranges}, DP = {str(rule['differential']).lower()}, CT = {colours}, "
            f"C = {rule['connection']}, W = {rule['weight']}, D = {rule['decay']:g}"
        )

    def used(self, memory: np.ndarray) -> np.ndarray:
        states, rules = memory[:, : STATE.itemsize // 8].copy().view(STATE), np.arange(self.design.rules)
        return (states["winner"] == rules) | (states["shooter"] == rules)

    def switches(self, genes: np.ndarray) -> dict[str, Switch]:
        return {name.partition(" (")[0]: switch for name, switch in super().switches(genes).items()}

    def captions(self, genes: np.ndarray) -> list[tuple[str, np.ndarray]]:
        return [(self.as_printed(rule), np.array(rule["mask"]) / 3) for rule in self.fields(genes)]

    def _genes(self, rule: Rule) -> list[int]:
        if len(rule.mask) > MAX_MASK:
            raise SettingError("mask", f"can have up to {MAX_MASK} numbers, but has {len(rule.mask)}.")
        genes = np.zeros(genes_per_rule(self.spec), int)
        for name, (place, values) in ONE_GENE.items():
            genes[place] = _gene(name, getattr(rule, name), values)
        ranges = self._by_kind("ranges", rule.ranges, dict.fromkeys(self.spec.kind_names[1:], 99))
        colours = self._by_kind("colours", rule.colours, dict.fromkeys(self.spec.kind_names, 0))
        for kind, name in enumerate(self.spec.kind_names):
            range_at, colour_at = places_of(kind)
            if kind != Kind.EMPTY:
                genes[range_at] = _gene(f"ranges.{name}", ranges[name], RANGES.tolist())
            genes[colour_at] = _gene(f"colours.{name}", colours[name], GENES)
        for place, row in (
            (Gene.MASK_LENGTH, [digit - 3 for digit in divmod(2 * len(rule.mask), 7)]),
            (Gene.MASK, [_gene("mask", value, GENES) for value in rule.mask]),
        ):
            genes[place : place + len(row)] = row
        return genes.tolist()

    def _by_kind(self, key: str, given: ByKind, defaults: Mapping[str, float]) -> dict[str, float]:
        """A table names kinds as the agent meets them. A list is in the paper's order."""
        if isinstance(given, list):
            order = {
                self.spec.kind_names[kind]: name for kind, name in kinds_in_papers_order(self.role, self.spec).items()
            }
            kinds = [kind for kind in order if kind in defaults]
            if len(given) != len(kinds):
                names = ", ".join(order[kind] for kind in kinds)
                raise SettingError(key, f"needs {len(kinds)} numbers ({names}), but has {len(given)}.")
            given = dict(zip(kinds, given, strict=True))
        return by_name(key, given, defaults)


def _fields(genes: list[int], kinds: Sequence[str]) -> Part:
    length = (7 * (genes[Gene.MASK_LENGTH] + 3) + genes[Gene.MASK_LENGTH + 1] + 3) // 2
    fields = {name: values[genes[place] + 3] for name, (place, values) in ONE_GENE.items()} | {
        "ranges": {name: int(RANGES[genes[places_of(kind)[0]] + 3]) for kind, name in enumerate(kinds) if kind},
        "colours": {name: genes[places_of(kind)[1]] for kind, name in enumerate(kinds)},
        "mask": genes[Gene.MASK : Gene.MASK + length],
    }
    return {name: fields[name] for name in Rule.model_fields}


def _gene(key: str, value: object, values: Sequence) -> int:
    """The gene that stands for a value; of several that do, the middle one."""
    genes = [gene for gene, each in zip(GENES, values, strict=True) if each == value]
    if not genes:
        choices = ", ".join(f"{each:g}" for each in values)
        raise SettingError(key, f"must be one of {choices}, but is {brief(value).removesuffix('.0')}.")
    return genes[len(genes) // 2]
