"""What is put on trial: a program or a function of a module, with its passes and data."""
