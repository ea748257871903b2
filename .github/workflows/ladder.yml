name: Release ladder

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  ladder:
    runs-on: ubuntu-24.04
    container: python:3.11-bookworm
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        toolchain: ["16", "17", "19", "19-bindings", "20", "21", "22", "24"]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: .ci/packages
      - run: make ladder ARGS=${{ matrix.toolchain }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: ladder-${{ matrix.toolchain }}
          path: build/ladder/
