"""Makes a built site live: its scripts, and the compiler and Python that they run in the browser."""
