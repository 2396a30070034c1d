"""NVIDIA's run-time compiler. Nothing outside this package reads its log or its debug data."""
