"""Clang's arguments for each build, and NVRTC's options in clang's terms."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from warplab.compiler.diagnostics import CompileError, Diagnostic
from warplab.compiler.protocol import Target

_IR_FOR_THE_CARD = "-triple nvptx64-nvidia-cuda -target-feature +ptx80 -emit-llvm -o -"
_FRONT_END = (
    # Device code, from our headers alone
    "-fcuda-is-device -x cuda -discard-value-names "
    "-nostdsysteminc -nobuiltininc -fno-rtti -fno-threadsafe-statics -fno-sized-deallocation -fgnuc-version=0 "
    # Floats as CuPy asks for them
    "-ffp-contract=fast -fdenormal-fp-math-f32=preserve-sign,preserve-sign "
    # Loops stay loops, and switches branches, or their accesses would not be the source's
    "-fno-builtin -fno-jump-tables "
    # A mistake should give a wrong value, as it does under NVRTC, and not make the code around it vanish
    "-relaxed-aliasing -fno-strict-return -fno-finite-loops -fno-delete-null-pointer-checks "
    "-no-enable-noundef-analysis "
    # A log for our reader, with the warnings that NVRTC gives too
    "-fno-caret-diagnostics -fno-spell-checking -ferror-limit 20 -disable-pragma-debug-crash -Wno-everything "
    "-Wunused-value -Wunused-comparison -Wuninitialized -Wno-sometimes-uninitialized "
    "-Wno-uninitialized-const-reference -Wno-uninitialized-const-pointer "
    "-Wunused-variable -Wno-unused-const-variable -Wunused-but-set-variable "
    "-Wreturn-type -Werror=return-mismatch -Wtautological-unsigned-zero-compare -Wparentheses -Wdivision-by-zero "
    "-Wshift-count-overflow -Warray-bounds -Wformat -Wno-format-security -Wreturn-stack-address -Werror=vla "
    "-Werror=unicode-whitespace -Werror=invalid-pp-token"
)
_AS_WRITTEN = "-O0 -debug-info-kind=standalone"
# Native clang knows what suits a GPU, and WebAssembly's does not. So both are told.
_OPTIMISED = "-O3 -funroll-loops -debug-info-kind=line-tables-only"
_TUNING = (
    "-opt-disable=jump-threading,memcpyopt,vector-combine "
    "-enable-nontrivial-unswitch=false -inline-threshold=5000 -unroll-threshold=600 "
    "-unroll-runtime=false -unroll-allow-partial=false -unroll-max-percent-threshold-boost=400 -replexitval=never"
)

_WITH_VALUE = re.compile(
    r"(?P<flag>-[DUI]|--?(?:define-macro|undefine-macro|include-path|pre-include|include|std|fmad)[= ])\s*(?P<value>.+)"
)
_SHORT_FLAGS = {"define-macro": "D", "undefine-macro": "U", "include-path": "I", "pre-include": "include"}
_WITHOUT_EFFECT = re.compile(
    r"--?(?:arch|gpu-architecture|ftz|dopt|G|device-debug|lineinfo|generate-line-info|dlto|dlink-time-opt|pch|w"
    r"|device-as-default-execution-space|default-device|use_fast_math|prec-div|prec-sqrt|maxrregcount|restrict"
    r"|extra-device-vectorization|disable-warnings|ptxas-options|Xptxas|rdc|relocatable-device-code|dc|device-c|dw"
    r"|device-w|diag-\w+|device-int128|builtin-[\w-]+|minimal|no-source-include|Ofc|Ofast-compile)(?:[= ].*)?"
)


def arguments_for(options: Iterable[str], target: Target, optimised: bool) -> list[str]:
    """Raises `CompileError` for an option that NVRTC would refuse."""
    arguments = [*optimiser_arguments(target, optimised), *_FRONT_END.split(), "-std=c++17"]
    for flag, value in _with_values(options):
        if flag == "I":
            arguments += ["-I", str(Path(value).absolute())]
        elif (flag, value) == ("std", "c++20"):  # the prelude needs C++17, which takes the older ones' code
            arguments.append("-std=c++20")
        elif (flag, value) == ("fmad", "false"):
            arguments.append("-ffp-contract=off")
    return arguments


def optimiser_arguments(target: Target, optimised: bool) -> list[str]:
    tuning = [word for option in _TUNING.split() for word in ("-mllvm", option)]
    level = [*_OPTIMISED.split(), *tuning] if optimised else _AS_WRITTEN.split()
    return [*_IR_FOR_THE_CARD.split(), "-target-cpu", f"sm_{target.capability}", *level]


def directives_for(options: Iterable[str]) -> list[str]:
    """Macros and headers, to follow the prelude. As arguments they would come before it, and -DN=4 would break it."""
    macros, headers = [], []
    for flag, value in _with_values(options):
        if flag == "D":
            name, sign, replacement = value.partition("=")
            macros.append(f"#define {name} {replacement if sign else 1}")
        elif flag == "U":
            macros.append(f"#undef {value}")
        elif flag == "include":
            headers.append(f"#include <{Path(value).absolute().as_posix() if Path(value).is_file() else value}>")
    return macros + headers


def _with_values(options: Iterable[str]) -> Iterator[tuple[str, str]]:
    for option in map(str.strip, options):
        if found := _WITH_VALUE.fullmatch(option):
            flag = found["flag"].strip("-= ")
            yield _SHORT_FLAGS.get(flag, flag), found["value"]
        elif not _WITHOUT_EFFECT.fullmatch(option):
            raise CompileError([Diagnostic("error", "unknown-option", None, f"unrecognized option {option} found")])
