"""The general network, which sizes itself to any world."""
