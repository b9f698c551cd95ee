"""The kit that goes with an exported agent: from a game's tiles and things to its senses, and from an action to motion.

All but `constants` is portable Python, and a plain twin of the engine's sight and physics.
"""
