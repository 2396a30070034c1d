"""Source text to programs. `Module` is the way in, and a `Compiler` does the work."""
