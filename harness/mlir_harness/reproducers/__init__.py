"""Writes a reduced failure up for upstream: a lit test and the draft of a report."""
