"""How the senses are worked out. Controllers ask through `gridvision.senses`."""
