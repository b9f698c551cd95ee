"""Playing episodes: the loop that is the same for every world and controller, and what stands in front of it."""
