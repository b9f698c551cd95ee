"""`python -m gridvision_cli` is the `gridvision` command."""

from gridvision_cli import main

main()
