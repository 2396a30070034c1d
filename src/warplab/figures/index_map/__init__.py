"""The index map."""
