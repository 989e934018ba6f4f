"""One module for each command. Heavy imports stay inside functions, so `--help` is quick."""
