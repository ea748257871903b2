"""Measures what the suite would miss, by putting single faults into real lowered IR."""
