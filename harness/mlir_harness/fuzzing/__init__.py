"""Grows random programs, and turns their failures into one finding for each cause."""
