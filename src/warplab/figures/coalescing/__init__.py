"""The coalescing figure."""
