"""What a convolution mask lets through: the Fourier analysis that Vardy's section 2.2 asks for."""

from collections.abc import Sequence

import numpy as np

from gridvision.spec import Spec

HALF_POWER = 0.5**0.5


def spectrum(mask: Sequence[int], n_rays: int) -> np.ndarray:
    """The mask's gain for patterns that repeat 0, 1, ... `n_rays // 2` times across the retina."""
    wrapped = np.bincount(np.arange(len(mask)) % n_rays, mask, n_rays)
    return np.abs(np.fft.rfft(wrapped)).round(9)


def spectrum_in_brief(mask: Sequence[int], spec: Spec) -> str:
    """Name the filter by the band round its highest gain in which it keeps half the power or more."""
    if not any(mask):
        return "Spectrum: none. The rule keeps the last direction, and acts only if its threshold is below 0."
    gains = spectrum(mask, spec.n_rays)
    peak, weak = int(gains.argmax()), np.flatnonzero(gains < HALF_POWER * gains.max())
    if not len(weak):
        return f"Spectrum: flat, with a gain of up to {gains[peak]:.3g}. It passes things of every width."
    field = 360 if spec.ring else spec.n_rays * (spec.angles[1] - spec.angles[0])
    if weak[0] > peak:
        shape, liking = "low-pass", f"{field / (2 * weak[0]):.0f}° wide or more"
    else:
        shape, liking = "high-pass" if weak[-1] < peak else "band-pass", f"about {field / (2 * peak):.0f}° wide"
    return (
        f"Spectrum: {shape}, with a gain of {gains[peak]:.3g} at its peak and {sum(mask)} on a uniform field. "
        f"It favours things {liking}."
    )
