"""What every CUDA GPU has in common."""

Dimensions = tuple[int, int, int]

WARP_SIZE = 32
MAX_BLOCK_THREADS = 1024
MAX_BLOCK = (1024, 1024, 64)
MAX_GRID = (2**31 - 1, 65535, 65535)
DEFAULT_SHARED_BYTES = 48 * 1024
MAX_SHARED_BYTES = 227 * 1024  # with the opt-in, on the cards that have the most
MAX_CONSTANT_BYTES = 64 * 1024
BLOCK_REGISTERS = 64 * 1024
MAX_THREAD_REGISTERS = 255

_REGISTER_UNIT = 8  # a thread's registers are handed out in multiples of this
_SM_PARTITIONS = 4  # each has a quarter of the registers, and holds whole warps


def most_registers(threads: int) -> int:
    """The registers that each thread of a block of this size can have."""
    warps = -(-threads // (WARP_SIZE * _SM_PARTITIONS)) * _SM_PARTITIONS
    return min(BLOCK_REGISTERS // (warps * WARP_SIZE) // _REGISTER_UNIT * _REGISTER_UNIT, MAX_THREAD_REGISTERS)


def most_threads(registers: int) -> int:
    """The largest block whose threads can each have this many registers."""
    step = WARP_SIZE * _SM_PARTITIONS
    return max(threads for threads in range(step, MAX_BLOCK_THREADS + 1, step) if most_registers(threads) >= registers)
