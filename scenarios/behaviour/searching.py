"""How an agent with a memory of places searches, measured from its paths and from the map that its mind shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gridvision import Kind, PlaceMap
from gridvision.engine.game import Game
from gridvision.places import LOOK_AHEAD, SEARCHED
from gridvision.senses import retina

SHORTEST_LOSS, LONGEST_LOSS = 8, 25  # decisions without a foe, over which a body's way is judged
NEARER = 2.0  # cells that it must gain on the place where it last saw one
FEWEST_LOSSES = 3


def place_map_of(game: Game, body: int) -> PlaceMap | None:
    return next((panel for panel in game.mind(body) if isinstance(panel, PlaceMap)), None)


@dataclass
class _Loss:
    """A body has lost sight of a foe."""

    place: complex  # where the foe last was
    gap: float  # from there to the body, at the time
    decisions: int = 0
    gained: float = 0.0  # the most, so far


@dataclass
class Search:
    """What some bodies of one role did in one game. Call `note` after each of their decisions."""

    game: Game
    contact: int | None = None  # the tick at which one of them first saw a foe
    looked: dict[int, np.ndarray] = field(default_factory=dict)  # by body, the open cells that it saw before that
    losses: list[_Loss] = field(default_factory=list)
    _latest: dict[int, _Loss] = field(default_factory=dict)

    def note(self, body: int) -> complex:
        """Return the way that the body's route leads on the map, or 0 if it has none."""
        state, walls, panel = self.game.state, self.game.level.map.walls, place_map_of(self.game, body)
        places = state.bodies["x"] + 1j * state.bodies["y"]
        if panel and panel.cells.size and self.contact is None:
            y, x = np.nonzero(panel.cells == SEARCHED)
            x, y = (x + panel.corner[0]).clip(0, walls.shape[1] - 1), (y + panel.corner[1]).clip(0, len(walls) - 1)
            self.looked.setdefault(body, np.zeros_like(walls))[y, x] |= ~walls[y, x]
        if (foe := self._foe_seen(body, places[body])) is not None:
            self.contact = int(state.status["tick"]) if self.contact is None else self.contact
            self._latest[body] = _Loss(foe, abs(foe - places[body]))
        elif (loss := self._latest.get(body)) and loss.decisions < LONGEST_LOSS:
            loss.decisions += 1
            loss.gained = max(loss.gained, loss.gap - abs(loss.place - places[body]))
            if loss.decisions == SHORTEST_LOSS and loss.gap > 2 * NEARER:
                self.losses.append(loss)
        if not panel or not panel.route:
            return 0j
        ways = np.array(panel.route) @ (1, 1j) + (0.5 + 0.5j) - places[body]
        nearest = int(np.abs(ways).argmin())
        return ways[min(nearest + max(LOOK_AHEAD - round(abs(ways[nearest])), 0), len(ways) - 1)]

    def _foe_seen(self, body: int, place: complex) -> complex | None:
        (kinds, distances), me = retina(self.game.view(body)), self.game.state.bodies[body]
        ray, spec = np.where(kinds == Kind.FOE, distances, np.inf).argmin(), self.game.level.specs[me.role]
        angle = np.radians(spec.angles[ray] + (0 if spec.ring else me.heading))
        return place + distances[ray] * np.exp(1j * angle) if kinds[ray] == Kind.FOE else None


def search_sentences(searches: Sequence[Search]) -> list[str]:
    """Nothing is said of an agent that has noted no place."""
    noted = [search for search in searches if search.looked]
    if not noted:
        return []
    lookers = [np.sum(list(search.looked.values()), axis=0) for search in noted]
    covered = np.mean(
        [(count > 0).sum() / (~each.game.level.map.walls).sum() for count, each in zip(lookers, noted, strict=True)]
    )
    together = max(len(search.looked) for search in noted) > 1
    who, games = "its bodies together look" if together else "it looks", f"{len(noted)} game{'s' * (len(noted) > 1)}"
    if found := [search.contact for search in noted if search.contact is not None]:
        sentences = [
            f"Finds a foe in {len(found)} of {games}, after {np.median(found):.0f} ticks (the median). "
            f"Until then {who} over {covered:.0%} of the open ground."
        ]
    else:
        sentences = [f"Sees no foe in {games}, in each of which {who} over about {covered:.0%} of the open ground."]
    if together:
        alone = sum((count == 1).sum() for count in lookers) / max(sum((count > 0).sum() for count in lookers), 1)
        verdict = (
            "Mostly searches different ground from its friends"
            if alone > 0.5
            else "Mostly searches the same ground as its friends"
        )
        sentences.append(f"{verdict}: {alone:.0%} of that ground is seen by only one of them.")
    if len(gains := np.array([loss.gained for search in noted for loss in search.losses])) >= FEWEST_LOSSES:
        share, times = np.mean(gains >= NEARER), f"{np.sum(gains >= NEARER)} of the {len(gains)} times"
        verb = "Goes" if share >= 0.7 else "Sometimes goes" if share > 0.3 else "Seldom goes"
        sentences.append(f"{verb} toward where it last saw a foe: {times} that it lost one.")
    return sentences
