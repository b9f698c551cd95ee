"""Many runs, under conditions that are to be compared."""
