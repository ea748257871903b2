"""TOSA's reductions and argmax."""
