"""Rays that show nothing: those outside a field of view, and those lost to noise."""

import numpy as np

from gridvision.jit.kernels import inline
from gridvision.jit.records import Record
from gridvision.physics.maths import wrap
from gridvision.physics.rng import scramble
from gridvision.sight.eye import EMPTY_PIXEL
from gridvision.spec import MAX_RAYS


@inline
def is_masked(eye: Record, viewer: Record, status: Record, ray: int) -> bool:
    """Noise is a function of the game's state, and draws on no generator, so that looking again changes nothing."""
    if abs(wrap(eye.angles[ray] - viewer.heading) if eye.ring else eye.angles[ray]) > eye.half_view:
        return True
    if eye.noise == 0:
        return False
    look = np.uint64(((status.tick << 16) + eye.body) * MAX_RAYS + ray)
    return float(scramble(status.rng_state ^ scramble(look)) >> np.uint64(11)) * 2.0**-53 < eye.noise


@inline
def mask_pixels(eye: Record, viewer: Record, status: Record) -> None:
    for ray in range(eye.n_rays):
        if viewer.blind or is_masked(eye, viewer, status, ray):
            eye.pixels[ray] = EMPTY_PIXEL
