"""From presets, files and overrides to a checked `Scenario`."""
