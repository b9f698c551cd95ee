"""One run: the loop that breeds it, the writing of its folder, and the play-off that ends it."""
