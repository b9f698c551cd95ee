"""Users' own Python: finding it, trusting it, running it, carrying it with a run, and reloading it."""
