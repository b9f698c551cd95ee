"""One of the games on show: what was chosen, what has been changed in it, and how it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass

from gridvision.engine.match import Match
from gridvision.errors import GridvisionError, brief, suggest
from gridvision.settings import canonical
from viewer.changes import Change
from viewer.drawing.screen import Screen
from viewer.narration import Narrator
from viewer.replay import Replay
from viewer.what_if import WhatIf
from viewer.windows.selection import Selection

NOBODY = "none"


@dataclass(eq=False)
class Pane:
    selection: Selection
    what_if: WhatIf
    screen: Screen

    @classmethod
    def of(
        cls,
        selection: Selection,
        narrator: Narrator,
        seed: int = 0,
        follow: int | str | None = None,
        blind: bool = False,
        changes: Sequence[Change] = (),
    ) -> "Pane":
        blinded = [selection.role or selection.scenario.world.roles[0]] if blind else []
        if selection.living and (blind or changes):
            raise GridvisionError("A living world cannot be changed. For its champions' game, give --generation.")
        replay = Replay(selection.scenario, seed, blinded, changes=changes, living=selection.living)
        replay.seek(changes[-1].tick if changes else 0)  # one that cannot be is refused now
        replay.seek(0)
        screen = Screen(body_to_follow(selection, replay.scenario.match, follow), narrator)
        screen.title, screen.caption = selection.title, selection.caption
        return cls(selection, WhatIf(replay), screen)

    @property
    def replay(self) -> Replay:
        return self.what_if.replay

    @property
    def players(self) -> list[int]:
        """The living bodies that have minds."""
        health, roles = self.replay.now.bodies["health"], len(self.replay.world.roles)
        return [body for body, role in enumerate(self.replay.roles) if role < roles and health[body] > 0]

    def follow_as(self, body: int | None, roles: Sequence[int]) -> None:
        """Follow what was this body among these: the same, unless the counts have changed."""
        now = self.replay.roles
        self.screen.followed = body if body is None or roles == now else now.index(roles[body])


def body_to_follow(selection: Selection, match: Match, follow: int | str | None) -> int | None:
    """By default, the agent that was named, or else the first role with a mind to show: of a run, one that evolved."""
    roles, evolved = match.roles, selection.run.roles if selection.run else ()
    if follow is None:
        with_minds = (role for role in (*evolved, *roles) if role in roles and match.seats[role].controller.mind)
        follow = selection.role or next(with_minds, roles[0])
    name = canonical(str(follow))
    if name == NOBODY:
        return None
    if role := match.world.role_named(name):
        return match.world.bodies_of(role)[0]
    players = sum(each < len(roles) for each in match.world.body_roles())
    if name in map(str, range(players)):
        return int(name)
    hint = suggest(name, [*roles, NOBODY])
    raise GridvisionError(f"follow: {brief(follow)} is neither a role nor a body from 0 to {players - 1}. {hint}")
