"""An agent as source code that needs nothing of ours."""
