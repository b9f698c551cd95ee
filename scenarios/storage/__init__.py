"""Agents, runs and studies as they are kept on disk, and finding them by name."""
