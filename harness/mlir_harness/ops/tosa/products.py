"""TOSA's pools, convolutions, matmul and FFTs."""
