"""Checks a launch's shape and arguments before anything runs."""
