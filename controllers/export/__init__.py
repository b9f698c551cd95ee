"""Controllers as source code that needs nothing of ours. `scenarios.export` is the way in.

A controller's logic is written once, in its `exported.py`, in the plain Python that `translation` describes. It repeats
its kernel's arithmetic in the same order, so that the two agree to the last bit. Its design's `export` adds the evolved
tables, to make a `Blueprint`, and each of the `languages` can write any blueprint.
"""
