"""A run or a study as a page of charts and tables."""
