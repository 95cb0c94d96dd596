"""Read character files from other tools, and convert them to sheets of `fifth`."""
