"""What every CUDA GPU has in common."""

Dimensions = tuple[int, int, int]

WARP_SIZE = 32
MAX_BLOCK_THREADS = 1024
MAX_BLOCK = (1024, 1024, 64)
MAX_GRID = (2**31 - 1, 65535, 65535)
DEFAULT_SHARED_BYTES = 48 * 1024
MAX_SHARED_BYTES = 227 * 1024  # with the opt-in, on the cards that have the most
MAX_CONSTANT_BYTES = 64 * 1024
