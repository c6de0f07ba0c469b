"""`segkit auto`: finds an experiment that is worth running, and runs it."""
