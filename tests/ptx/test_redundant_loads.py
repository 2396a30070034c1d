"""A repeated load is dropped only where nothing can have changed its value."""

import pytest

from warplab.ptx.parser import parse
from warplab.ptx.passes.redundant_loads import eliminate_redundant_loads

LOAD = "ld.global.u32 %r2, [%rd1];"


def assembled(between, first="ld.global.u32 %r1, [%rd1];", last=LOAD):
    ptx = f""".entry k() {{
        .reg .b32 %r<4>; .reg .b64 %rd<3>; .reg .pred %p<2>;
        {first}
        {between}
        {last}
        ret;
    }}"""
    return eliminate_redundant_loads(parse(ptx, "k.cu").functions["k"].body).instructions


@pytest.mark.parametrize("between", ["", "add.s32 %r3, %r1, 1;", "st.shared.u32 [%r3], %r1;"])
def test_a_repeat_becomes_a_move(between):
    assert [each.opcode for each in assembled(between)].count("ld") == 1


@pytest.mark.parametrize(
    "between",
    [
        "st.global.u32 [%rd2], %r1;",
        "st.u32 [%rd2], %r1;",
        "atom.global.add.u32 %r3, [%rd2], 1;",
        "bar.sync 0;",
        "membar.gl;",
        "add.s64 %rd1, %rd1, 4;",
        "add.s32 %r1, %r1, 1;",
        "@%p1 bra AGAIN;\nAGAIN:",
    ],
)
def test_it_stays_a_load_after_what_may_change_it(between):
    assert [each.opcode for each in assembled(between)].count("ld") == 2


@pytest.mark.parametrize("load", ["ld.volatile.global.u32 %r1, [%rd1];", "ld.global.u64 %rd1, [%rd1];"])
def test_polling_and_pointer_chasing_go_on_loading(load):
    assert [each.opcode for each in assembled("", load, load)].count("ld") == 2
