"""A set of agents from one run: unlike styles, and tiers of difficulty."""
