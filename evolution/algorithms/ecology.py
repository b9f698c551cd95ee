"""No search at all: the world says who breeds and who dies, and this says only what a child inherits."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field, model_serializer

from evolution.algorithms.operators import random_genomes, usual_mutation
from evolution.algorithms.protocol import Algorithm, AlgorithmSettings
from gridvision.controller import Genome
from gridvision.errors import SettingError
from gridvision.settings import setting, worded

UNUSED = AlgorithmSettings.model_fields.keys() - {"generations", "lineage"}


class Ecology(Algorithm):
    """An ecology: one game lasts the whole run, and selection comes only from its births and deaths."""

    mutation_rate: Annotated[float, Field(ge=0, le=1)] | Literal["auto"] = worded(
        "auto",
        "The chance that each of a child's genes mutates. Auto is 0.02 for integers, 0.1 for reals and 0.01 for bits.",
        "a number from 0 to 1, or auto",
    )
    heredity: bool = setting(True, "False gives each child random genes, as a control.")

    unused: ClassVar = UNUSED

    def model_post_init(self, _: object) -> None:
        for key in sorted(UNUSED):
            if getattr(self, key) != AlgorithmSettings.model_fields[key].default:
                raise SettingError(
                    key, "does not apply to an ecology, which is one game in which the world decides who breeds."
                )

    def children(self, genome: Genome, parents: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Return a child's genes for each row of its parent's."""
        if not self.heredity:
            return random_genomes(genome, len(parents), rng)
        mutate = usual_mutation(genome, rng, None if self.mutation_rate == "auto" else self.mutation_rate)
        return np.array([mutate(genes.copy())[0] for genes in parents])

    @model_serializer(mode="wrap")
    def _without_unused(self, dump: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        return {key: value for key, value in dump(self).items() if key not in UNUSED}
