"""Action rules as a scenario names them."""

from dataclasses import replace
from functools import partial
from typing import ClassVar, Literal

import numpy as np

from controllers.action_rules import exported, kernel
from controllers.action_rules.filters import MARGIN
from controllers.action_rules.kernel import (
    DRIVE,
    MAX_RULES,
    RULE,
    RULE_ACTIONS,
    STATE_SIZE,
    Gene,
    RuleAction,
    genes_per_rule,
)
from controllers.action_rules.notation import RuleNotation
from controllers.action_rules.simple import simple_genome, vary
from controllers.export import sense_fields
from controllers.export.blueprints import Blueprint, fields_of
from controllers.export.translation.definitions import Noted
from gridvision import Controller, Design, Genome, Kind, Spec, as_records, setting
from gridvision.controller import floats_in
from gridvision.jit.records import aligned_zeros

OFF = -3  # the gene of a rule that is not enabled


class ActionRules(Design):
    """Rules that each look for a pattern in the retina, and compete to choose the action."""

    notation: ClassVar = RuleNotation

    rules: int = setting(4, "How many rules, of 45 genes each.", 1, MAX_RULES)
    start: Literal["uniform", "simple"] = setting(
        "uniform", "Start from random genes, or from rules that each respond to one or two kinds."
    )
    arbitration: Literal["one", "move-and-shoot"] = setting(
        "one", "Whether one rule acts at a time, or one shooting rule and one other rule act together."
    )

    def build(self, spec: Spec) -> Controller:
        width, apart = genes_per_rule(spec), self.arbitration == "move-and-shoot"
        genome = Genome("integers", self.rules * width, -3, 3)
        if self.start == "simple":
            genome = replace(genome, sample=partial(simple_genome, spec, self.rules), vary=partial(vary, spec))

        def decode(genes: np.ndarray) -> np.ndarray:
            params = aligned_zeros((len(genes), self.rules * floats_in(RULE)))
            kernel.decode(np.require(genes, np.int32, ["C", "A", "W"]), spec.ring, spec.n_kinds, apart, params)
            return params

        return Controller(
            kernel.act,
            genome,
            memory=STATE_SIZE + self.rules * floats_in(DRIVE),
            decode=decode,
            mind=kernel.mind,
            sections=lambda genes: np.arange(len(genes)) // width,
        )

    def knock_outs(self, spec: Spec, genes: np.ndarray) -> dict[str, np.ndarray]:
        variants = {}
        for index, rule in enumerate(genes.reshape(self.rules, -1)):
            if rule[Gene.ENABLED] != OFF:
                name = f"rule {index + 1} ({RuleAction(RULE_ACTIONS[rule[Gene.ACTION] + 3]).name.lower()})"
                variants[name] = genes.copy()
                variants[name][index * len(rule) + Gene.ENABLED] = OFF
        return variants

    def export(self, spec: Spec, params: np.ndarray) -> Blueprint:
        decoded, rules = as_records(params, RULE), []
        for number, rule in enumerate(decoded):
            first = MARGIN - rule.mask_length // 2
            mask = rule.taps[first : first + rule.mask_length].tolist()
            by_kind = {name: rule[name][: spec.n_kinds].tolist() for name in ("colours", "ranges")}
            action = RuleAction(rule.action).name.replace("NULL", "COAST")  # which is a keyword in most languages
            rules.append(Noted(fields_of(rule) | by_kind | {"mask": mask, "action": action}, f"rule {number}"))
        enabled = decoded[decoded["enabled"]]
        shoots, colours = bool((enabled["action"] == RuleAction.SHOOT).any()), enabled["colours"]
        apart = self.arbitration == "move-and-shoot"
        return Blueprint(
            title="Action rules",
            logic=exported,
            given={"RULE_COUNT": len(rules), "APART": apart, "FADED": kernel.FADED, "LONGEST_MASK": 2 * MARGIN},
            brain={"rules": rules},
            senses=sense_fields.of_retina(spec.ring) + ((sense_fields.WEAPON_READY,) if shoots else ()),
            kinds=[kind for kind in range(spec.n_kinds) if (colours[:, kind] != colours[:, Kind.EMPTY]).any()],
        )
