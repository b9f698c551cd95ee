"""Finding the faults in whatever a user has written, before any time is spent on it."""
