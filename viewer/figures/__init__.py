"""Figures drawn with matplotlib: trails, the course, and the style that reports share with them."""
