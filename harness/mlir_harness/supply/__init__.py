"""Finding and fetching the toolchain that a name stands for."""
