"""Switching off one part of a genome at a time, to learn which parts matter."""

from functools import singledispatch

import numpy as np

from controllers.action_rules import DEEDS, GENES_PER_RULE, ActionRules, Deed, Gene

OFF = -3


@singledispatch
def knock_outs(design: object, genes: np.ndarray) -> dict[str, np.ndarray]:
    """Return each working part's name, and the genes with it switched off. Most designs have no such parts."""
    return {}


@knock_outs.register
def _rules(design: ActionRules, genes: np.ndarray) -> dict[str, np.ndarray]:
    variants = {}
    for index, rule in enumerate(genes.reshape(design.rules, GENES_PER_RULE)):
        if rule[Gene.ENABLED] != OFF:
            name = f"rule {index + 1} ({Deed(DEEDS[rule[Gene.ACTION] + 3]).name.lower()})"
            variants[name] = genes.copy()
            variants[name][index * GENES_PER_RULE + Gene.ENABLED] = OFF
    return variants
