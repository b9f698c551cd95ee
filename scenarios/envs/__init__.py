"""Any scenario as a PettingZoo or Gymnasium environment. Importing this registers each preset with Gymnasium."""

from importlib.util import find_spec

from gridvision import GridvisionError

if not (find_spec("gymnasium") and find_spec("pettingzoo")):
    raise GridvisionError(
        'environments need Gymnasium and PettingZoo. In gridvision\'s own folder, run: pip install ".[rl]"'
    )

from scenarios.envs.parallel import parallel_env
from scenarios.envs.single import gym_env, register_presets
from scenarios.envs.vector import vector_env

register_presets()

__all__ = ["gym_env", "parallel_env", "vector_env"]
