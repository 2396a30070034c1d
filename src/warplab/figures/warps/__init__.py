"""The warps figure."""
