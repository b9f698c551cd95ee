"""A body's senses as one vector, for learners and for traces."""

import numpy as np

from gridvision.engine.level import Packed
from gridvision.jit.kernels import inline, kernel
from gridvision.jit.references import unpack
from gridvision.physics.maths import wrap
from gridvision.senses import goal, own_sense, retina, velocity, weapon_ready
from gridvision.sight.eye import View, look_from

RAY_ROWS = ("kinds", "distances", "bearings")  # a vector has each of these for every ray, and then `spec.felt`


@kernel
def sense_all(packed: Packed, bodies: np.ndarray, vectors: np.ndarray) -> None:
    view = unpack(View, packed)
    for row in range(len(bodies)):
        view = look_from(view, packed[0], bodies[row])
        sense(view, vectors[row])


@inline
def sense(view: View, vector: np.ndarray) -> None:
    """Fill in the start of a vector. Each row has a loop of its own, which the compiler can vectorise."""
    kinds, distances = retina(view)
    eye, count = view.eye, len(kinds)
    ring, heading, angles = eye.ring, view.bodies[eye.body].heading, eye.angles
    for ray in range(count):
        vector[ray] = kinds[ray]
    for ray in range(count):
        vector[count + ray] = distances[ray]
    for ray in range(count):
        vector[2 * count + ray] = wrap(angles[ray] - heading) if ring else angles[ray]
    felt = vector[3 * count :]
    felt[0], felt[1] = velocity(view)
    felt[2] = weapon_ready(view)
    _, felt[3], felt[4] = goal(view)
    for place in range(eye.n_senses):
        felt[5 + place] = own_sense(view, place)
