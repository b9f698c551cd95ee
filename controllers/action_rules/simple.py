"""Rules that start simple, and mutations that keep them so.

A uniformly random rule reacts to every kind through a noisy mask, and a search rarely cleans it up.
"""

import numpy as np

from controllers.action_rules.filters import MAX_MASK
from controllers.action_rules.kernel import Gene, genes_per_rule, places_of
from gridvision import Spec

FULL_RANGE, NO_THRESHOLD = 3, -1  # as genes
DIFFERENTIAL, SHORT_SIGHTED, PEAKED = 0.15, 0.3, 0.5  # the chances that a new rule is so
NEW, COPY, RESHAPE = 0.15, 0.05, 0.2  # and those of each change to a mutant


def simple_genome(spec: Spec, rules: int, rng: np.random.Generator) -> np.ndarray:
    return np.concatenate([simple_rule(spec, rng) for _ in range(rules)])


def simple_rule(spec: Spec, rng: np.random.Generator) -> np.ndarray:
    """It heeds one or two kinds, through a plain mask, and excites no other rule."""
    rule = np.zeros(genes_per_rule(spec), np.int32)
    for kind in range(1, spec.n_kinds):
        rule[places_of(kind)[0]] = rng.integers(-2, 3) if rng.random() < SHORT_SIGHTED else FULL_RANGE
    for kind in rng.integers(spec.n_kinds, size=rng.integers(1, 3)):
        rule[places_of(kind)[1]] = rng.choice((-2, 2, 3))
    rule[[Gene.IMPORTANCE, Gene.ACTION, Gene.DECAY]] = rng.integers(-3, 4, 3)
    rule[Gene.DIFFERENTIAL], rule[Gene.THRESHOLD] = 2 if rng.random() < DIFFERENTIAL else -2, NO_THRESHOLD
    _draw_mask(rule, rng)
    return rule


def vary(spec: Spec, genes: np.ndarray, rng: np.random.Generator) -> None:
    """Now and then, make one rule new, or a copy of another, or give it a new plain mask."""
    rules = genes.reshape(-1, genes_per_rule(spec))
    (one, other), draw = rng.integers(len(rules), size=2), rng.random()
    if draw < NEW:
        rules[one] = simple_rule(spec, rng)
    elif draw < NEW + COPY:
        rules[one] = rules[other]
    elif draw < NEW + COPY + RESHAPE:
        _draw_mask(rules[one], rng)


def _draw_mask(rule: np.ndarray, rng: np.random.Generator) -> None:
    """Flat, or with one peak anywhere along it. The taps past its end go on alike, for when it grows."""
    length = int(rng.integers(1, MAX_MASK + 1))
    peak = 3 - np.abs(np.arange(MAX_MASK) - rng.integers(length))
    rule[Gene.MASK : Gene.MASK + MAX_MASK] = np.maximum(peak, 1) if rng.random() < PEAKED else 1
    rule[Gene.MASK_LENGTH : Gene.MASK] = np.subtract(divmod(2 * length, 7), 3)
