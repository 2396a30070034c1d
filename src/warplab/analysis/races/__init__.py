"""Data races: a cheap screen of every access, then an exact look at the suspects."""
