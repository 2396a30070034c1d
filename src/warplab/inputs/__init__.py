"""Reads the files that people write, and names their mistakes."""
