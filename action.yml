name: mlir-harness
description: Runs MLIR's lowerings, or your own passes, and compares the numbers with numpy.

inputs:
  toolchain:
    description: The LLVM to test, such as 21, nightly or a build folder.
    default: ""
  cases:
    description: Your own cases, or other arguments for pytest. The default is the shipped suite.
    default: ""
  passes:
    description: The passes under test, for cases that name none.
    default: ""
  known-bugs:
    description: A file of your own known bugs.
    default: ""
  shard:
    description: The part of the cases to run, such as 2/4.
    default: ""
  output:
    description: The folder for results.json, report.html and junit.xml.
    default: mlir-harness-results

runs:
  using: composite
  steps:
    - name: Install
      shell: bash
      run: python -m pip install --quiet "$GITHUB_ACTION_PATH"
    - name: Run
      shell: bash
      # Inputs reach the shell as variables, so they stay text.
      env:
        TOOLCHAIN: ${{ inputs.toolchain }}
        CASES: ${{ inputs.cases }}
        PASSES: ${{ inputs.passes }}
        KNOWN_BUGS: ${{ inputs.known-bugs }}
        SHARD: ${{ inputs.shard }}
        OUTPUT: ${{ inputs.output }}
      run: >-
        python -P -m mlir_harness ci -o "$OUTPUT" --toolchain="$TOOLCHAIN" --cases="$CASES"
        --passes="$PASSES" --known-bugs="$KNOWN_BUGS" --shard="$SHARD"
