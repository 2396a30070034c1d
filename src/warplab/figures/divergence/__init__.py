"""The divergence figure."""
