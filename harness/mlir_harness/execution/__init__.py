"""From IR that has been through the passes under test to the arrays that it computes."""
