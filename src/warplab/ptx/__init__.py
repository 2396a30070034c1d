"""A program as the simulator runs it: its data model, the parser, and the passes over it."""
