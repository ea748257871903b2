"""From users' files to a verdict for each function in them."""
