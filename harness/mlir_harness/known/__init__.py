"""What is already known: bugs that are on record, and what each release cannot lower."""
