"""The `gridvision` command. It parses, calls and prints; each command imports only what it uses."""

from gridvision_cli.entry import main

__all__ = ["main"]
