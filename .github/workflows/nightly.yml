name: Nightly

on:
  schedule:
    - cron: "17 9 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

env:
  MLIR_HARNESS_CACHE: ${{ github.workspace }}/.nightlies

jobs:
  nightly:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # A cache cannot be updated, so each run restores the newest and saves another.
      - uses: actions/cache/restore@v4
        with:
          path: .nightlies/toolchains
          key: nightlies-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightlies-
      - run: make nightly
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: .nightlies/toolchains
          key: nightlies-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: nightly
          path: build/nightly/
