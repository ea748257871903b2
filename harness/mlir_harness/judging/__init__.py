"""From subjects to verdicts. `judge.judge` is the one way there."""
