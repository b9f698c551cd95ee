"""A set of agents from one run or one agent: unlike styles, and tiers of difficulty."""
