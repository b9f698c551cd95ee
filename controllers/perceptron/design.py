"""The perceptron as a scenario names it."""

from functools import partial
from typing import ClassVar

import numpy as np

from controllers.export import sense_fields
from controllers.export.blueprints import Blueprint
from controllers.export.translation.definitions import Noted
from controllers.perceptron import exported
from controllers.perceptron.kernel import (
    BITS,
    FASTEST_TURN,
    SCALE,
    SCALE_SIZE,
    act,
    input_names,
    mind,
    output_names,
    weights_of,
)
from controllers.perceptron.notation import PerceptronNotation
from gridvision import Controller, Design, Genome, Kind, Spec
from gridvision.controller import as_floats


class Perceptron(Design):
    """A single-layer network, from walls, speed and the target's position to thrust and turn."""

    notation: ClassVar = PerceptronNotation

    def build(self, spec: Spec) -> Controller:
        n_inputs, n_outputs = len(input_names(spec)), len(output_names(spec))
        scale = as_floats(SCALE, spec.radius, spec.speed, n_inputs, spec.goal)
        return Controller(
            act,
            Genome("bits", n_outputs * n_inputs * BITS),
            memory=n_inputs + n_outputs,
            decode=lambda bits: np.hstack([np.tile(scale, (len(bits), 1)), weights_of(bits)]),
            mind=partial(mind, spec),
            sections=lambda bits: np.arange(len(bits)) // BITS,
        )

    def export(self, spec: Spec, params: np.ndarray) -> Blueprint:
        inputs, outputs = input_names(spec), output_names(spec)
        rows = [dict(zip(outputs, row, strict=True)) for row in params[SCALE_SIZE:].reshape(len(outputs), -1).T]
        return Blueprint(
            title="A perceptron",
            logic=exported,
            given={"INPUT_COUNT": len(inputs), "SHOOTS": spec.armed, "FULL_TURN": FASTEST_TURN},
            brain={"weights": list(map(Noted, rows, inputs))},
            senses=sense_fields.of_retina(spec.ring) + sense_fields.VELOCITY + (sense_fields.GOAL if spec.goal else ()),
            kinds=(Kind.OBSTACLE, *([] if spec.goal else [Kind.FOE]), *range(len(Kind), spec.n_kinds)),
        )
