"""Players that were programmed, and do not evolve. They know only what they sense."""
