"""The banks figure."""
