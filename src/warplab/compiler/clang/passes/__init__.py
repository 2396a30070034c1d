"""What a back end for the card would do to the IR, as far as it changes a result, a count or a finding."""

from warplab.compiler.clang.ir.model import Global
from warplab.compiler.clang.passes.expansion import expand_intrinsics
from warplab.compiler.clang.passes.merging import merge_accesses, narrow_loads, share_addresses
from warplab.compiler.clang.passes.promotion import promote_variables
from warplab.compiler.clang.passes.simplification import (
    forward_members,
    fuse_products,
    narrow_indices,
    remove_dead_code,
)
from warplab.compiler.clang.passes.splitting import split_accesses
from warplab.compiler.clang.passes.vectors import scalarise_vectors


def prepare(function: Global, optimised: bool) -> None:
    """Leave only operations that the lowering knows."""
    scalarise_vectors(function)
    expand_intrinsics(function)
    split_accesses(function)
    forward_members(function)
    promote_variables(function)
    merge_accesses(function, only_pieces=not optimised)
    narrow_indices(function)
    if optimised:
        share_addresses(function)
        fuse_products(function)
    remove_dead_code(function, keep_written=not optimised)
    if optimised:
        narrow_loads(function)
