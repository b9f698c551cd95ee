"""A function for each command. `gridvision_cli.entry` puts them together."""
