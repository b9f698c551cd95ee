"""What one agent does, and why: Vardy's course, the standard trials, and the use of its rules."""
