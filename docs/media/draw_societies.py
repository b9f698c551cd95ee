"""Draw the pictures of societies.md."""

import shutil
import tempfile
from pathlib import Path

from PIL import Image

import scenarios
import viewer

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples"

with tempfile.TemporaryDirectory() as folder:
    signals = scenarios.evolve(EXAMPLES / "signals.toml", Path(folder, "signals"), seed=1, generations=80, workers=1)
    viewer.watch(signals, HERE / "signals.png", seed=1, tick=30, follow="none", size=(720, 640))
    meadow = scenarios.evolve(EXAMPLES / "meadow-predators.toml", Path(folder, "meadow"), seed=1, generations=40)
    viewer.watch(meadow, HERE / "meadow.png")
    shutil.copy(viewer.report(meadow).folder / "family-tree.png", HERE / "meadow-family-tree.png")
for name in ("signals.png", "meadow.png", "meadow-family-tree.png"):
    Image.open(HERE / name).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(HERE / name, optimize=True)
