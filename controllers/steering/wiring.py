"""Which weights of the network have genes, and how much weight a gene is worth."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from controllers.named_weights import Sources
from controllers.steering.kernel import INPUTS, SCALARS
from gridvision import Spec

# A source has one gene that scales it, and may have one that turns it.
# A shot must be right to a few degrees, so the aim heeds little, and most of that only in its own direction.
AIM: Sources = {"toward_foe": (1,), "foe_motion": (0.5,), "own_motion": (0.05,), "onward": (1, 1), "push": (0.1,)}
PUSH, SWERVE = 3.0, 6.0  # so that small genes can give full force, and a dodge can overrule the rest


@dataclass(frozen=True)
class Wiring:
    spec: Spec
    hidden: int
    turning: float

    @cached_property
    def inputs(self) -> list[str]:
        return [*INPUTS, *(f"near_{kind}" for kind in self.spec.kinds)]

    @cached_property
    def arrows(self) -> list[str]:
        """The inputs, and then the hidden units."""
        return [*self.inputs, *(f"hidden_{number}" for number in range(1, self.hidden + 1))]

    @cached_property
    def units(self) -> dict[str, Sources]:
        """In the order of the genes."""
        whole: Sources = dict.fromkeys(self.arrows, (1, self.turning))
        scalars: Sources = dict.fromkeys(SCALARS, (1,))
        hidden = {name: whole | scalars | {"leak": (1,)} for name in self.arrows[len(self.inputs) :]}
        turn = PUSH * self.turning
        push = whole | dict.fromkeys(self.inputs, (PUSH, turn)) | {"swerve": (SWERVE, turn)}
        return hidden | {"push": push, "aim": AIM, "shoot": scalars, "tracking": {"trust": (1,), "agility": (1,)}}

    @cached_property
    def scales(self) -> np.ndarray:
        return np.array([scale for sources in self.units.values() for scales in sources.values() for scale in scales])

    def weights(self, genes: np.ndarray) -> np.ndarray:
        """For each row of genes, the weights as the kernel takes them. The aim has one for every arrow and the push."""
        start = len(self.scales) - len(SCALARS) - 2 - sum(map(len, AIM.values()))
        sources = [*self.arrows, "push"]
        places = [2 * sources.index(name) + part for name, scales in AIM.items() for part in range(len(scales))]
        before, given, after = np.split(genes * self.scales, [start, start + len(places)], axis=1)
        aim = np.zeros((len(genes), 2 * len(sources)))
        aim[:, places] = given
        return np.hstack([before, aim, after])
