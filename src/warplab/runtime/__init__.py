"""A simulated device: its memory, modules, streams and launches. It knows no particular API."""
