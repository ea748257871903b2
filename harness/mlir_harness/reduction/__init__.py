"""Makes a failure small: the fewest passes, ops and numbers that still show it."""
