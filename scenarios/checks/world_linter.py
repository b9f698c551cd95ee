"""What a world may be allowed to do, but is seldom meant to."""

from difflib import get_close_matches

import numpy as np

from gridvision import Kind, World
from gridvision.physics.state import WorldState
from gridvision.plugin_errors import users_classes


class WorldLinter:
    """Watches some games of a world."""

    def __init__(self, world: World, state: WorldState) -> None:
        self._world, self._state = world, state
        self._lived, self._seen = np.zeros(len(state.bodies), bool), set[int]()
        self._skewed = False

    def look(self) -> None:
        """Call it between ticks."""
        bodies = self._state.bodies
        self._lived |= bodies["health"] > 0
        things = self._state.things
        self._seen.update(things["kind"][things["present"]].tolist(), bodies["looks"][bodies["health"] > 0].tolist())
        ahead = bodies["ahead_x"] + 1j * bodies["ahead_y"]
        errors = np.abs(np.exp(1j * np.radians(bodies["heading"])) - ahead)
        self._skewed |= bool((errors[bodies["health"] > 0] > 0.01).any())

    def notes(self) -> list[str]:
        world, bodies, things = self._world, self._state.bodies, self._state.things
        names = (*world.roles, *world.npcs)
        absent = [names[role] for role in np.setdiff1d(bodies["role"], bodies["role"][self._lived])]
        unseen = [world.kinds[kind - len(Kind)] for kind in np.unique(things["kind"]) if kind not in self._seen]
        notes = [f"{name} was never in the game. Call spawn or spawn_in on its bodies." for name in absent]
        notes += [f"{name} was never seen. Call place_in on it, or set its present." for name in unseen]
        if self._skewed:
            notes.append("a body's heading did not match its ahead_x and ahead_y. Set all three with face.")
        return [f"Note: {note}" for note in (*self._misnamed(), *notes)]

    def _misnamed(self) -> list[str]:
        owners = users_classes(type(self._world))
        own = {name for each in owners for name, value in vars(each).items() if callable(value)}
        known = [name for name, value in vars(World).items() if callable(value) and name not in own]
        close = {name: get_close_matches(name, known, 1, 0.85) for name in sorted(own) if not hasattr(World, name)}
        return [f"gridvision calls no method {name}. Did you mean {near[0]}?" for name, near in close.items() if near]
