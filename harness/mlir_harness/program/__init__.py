"""Programs: small frozen graphs of ops, with no release of MLIR in them."""
