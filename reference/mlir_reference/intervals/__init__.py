"""Lifts the kernels' formulas from single numbers to sets of legal answers."""
