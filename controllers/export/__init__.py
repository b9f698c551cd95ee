"""Controllers as source code that needs nothing of ours. `scenarios.export` is the way in.

A design's `export` turns decoded genes into a `Blueprint`, `supplies` lists what a game may have to hand over, and
`rendering` fills the templates with both. Each template repeats its controller's arithmetic in the same
order, so that the two agree to the last bit.
"""
