"""A cast of agents from one run: unlike styles, and tiers of difficulty."""
