"""Keeps the copy of a `float4` one load and one store, as NVRTC does, by a rewrite before the optimiser runs.

Clang copies any struct with `memcpy`. The optimiser would cut that into members, drop those that are unused or
unchanged, and move the rest apart. It leaves the load or store of an LLVM vector whole.
"""

import re

_ALIGNED_TYPES = re.compile(r"(?:char|short|int|long|float|double|half|bfloat16)[24]\b|align|cuda_pipeline|complex")
_COPY = re.compile(
    r"  call void @llvm\.memcpy\S*\(ptr align (?P<to_align>\d+) (?P<to>%\d+|addrspacecast \([^,]*\)), "
    r"ptr align (?P<from_align>\d+) (?P<from>%\d+|addrspacecast \([^,]*\)), "
    r"i64 (?P<size>4|8|16), i1 false\)(?P<location>, !dbg !\d+)?"
)
_TYPED_POINTER = re.compile(
    r"  (%\d+) = (?:alloca|getelementptr[a-z ]*) (?:\[\d+ x )*(%[^],]+)\]*,(?!.*, i32 \d+, i32)"
)
_STRUCT = re.compile(r"^(%.+) = type \{ (.*) \}$", re.MULTILINE)
_SIZES = {"i8": 1, "i16": 2, "i32": 4, "i64": 8, "float": 4, "double": 8}


def may_copy_vectors(source: str) -> bool:
    """Other sources are spared a second run of clang."""
    return _ALIGNED_TYPES.search(source) is not None


def with_whole_copies(ir: str) -> str:
    """`ir` is what the front end gave."""
    structs = dict(_STRUCT.findall(ir))
    pointees: dict[str, str] = {}
    lines = []
    for number, line in enumerate(ir.split("\n")):
        if line.startswith("define "):
            pointees = {}
        elif pointer := _TYPED_POINTER.match(line):
            pointees[pointer[1]] = pointer[2]
        elif (copy := _COPY.match(line)) and min(int(copy["to_align"]), int(copy["from_align"])) >= int(copy["size"]):
            struct = pointees.get(copy["to"]) or pointees.get(copy["from"])
            if vector := _vector_for(int(copy["size"]), struct, structs):
                ending = f"align {copy['size']}{copy['location'] or ''}"
                lines.append(f"  %whole.{number} = load {vector}, ptr {copy['from']}, {ending}")
                line = f"  store {vector} %whole.{number}, ptr {copy['to']}, {ending}"
        lines.append(line)
    return "\n".join(lines)


def _vector_for(size: int, struct: str | None, structs: dict[str, str]) -> str | None:
    """None for a struct of unlike members, or of one."""
    members = {structs.get(member, member) for member in structs.get(struct, "").split(", ")} if struct else {"i32"}
    element = members.pop()
    count = size // _SIZES.get(element, size)
    return f"<{count} x {element}>" if count > 1 and not members else None
