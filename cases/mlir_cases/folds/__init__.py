"""Upstream's folders and canonicalization patterns, with programs that fire and miss each."""
