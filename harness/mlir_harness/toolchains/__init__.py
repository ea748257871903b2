"""The compilers under test. Each runs passes on IR and executes IR, outside this process."""
