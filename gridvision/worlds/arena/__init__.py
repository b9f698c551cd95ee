"""Vardy's arena (section 2). The paper gives no numbers, so all of them are ours."""

from gridvision.worlds.arena.world import Arena

__all__ = ["Arena"]
