"""The state of a game, and the helpers with which a world moves it. Lengths are cells and times are ticks."""
