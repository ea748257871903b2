"""What the make targets run. None of it is installed."""
