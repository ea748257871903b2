"""The op table: one entry per op, which building, importing and the cases all read."""
