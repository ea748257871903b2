"""Times the same programs lit's way, with plain bindings, and through the harness."""
