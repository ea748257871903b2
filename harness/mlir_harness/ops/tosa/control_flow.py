"""TOSA's ops that hold other programs."""
