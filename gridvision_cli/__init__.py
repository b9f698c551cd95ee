"""The `gridvision` command. It parses, calls and prints; each command imports only what it uses."""

import signal

__all__ = ["main"]


def main() -> None:
    """Run the command that the process was given."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # until there is something to tidy, Ctrl-C just ends it
    from gridvision_cli.startup import start

    start()
