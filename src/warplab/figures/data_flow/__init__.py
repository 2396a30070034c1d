"""The data-flow figure."""
