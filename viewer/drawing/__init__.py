"""One frame of a game: `screen` puts together what the other modules draw."""
