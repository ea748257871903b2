"""The pytest plugin: the `check` fixture, batching behind it, and the summary."""
