"""Finds where on a list of toolchains, or in a git history, a failure comes or goes."""
