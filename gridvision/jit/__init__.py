"""Compiling: all that knows numba's insides."""
