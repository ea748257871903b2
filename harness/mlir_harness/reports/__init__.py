"""What a run leaves behind: results that merge, a page, a job summary, and comparisons."""
