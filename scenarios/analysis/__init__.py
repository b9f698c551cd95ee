"""The measurements and statistics behind a report."""
