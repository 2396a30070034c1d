"""The ownership figure."""
