name: Numerics

on: [push, pull_request]

permissions:
  contents: read

jobs:
  numerics:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: OWNER/mlir-harness@main
        with:
          cases: tests
