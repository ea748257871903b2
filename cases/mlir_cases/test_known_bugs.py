"""The witness of each known bug, which tells whether this toolchain still has it."""


def test_witness(check, known_bug):
    check.witness(known_bug)
