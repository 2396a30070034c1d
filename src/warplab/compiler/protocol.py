"""The seam: what a compiler is given, and what it hands back."""

from dataclasses import dataclass
from typing import Literal, Protocol, get_args

from warplab.compiler.diagnostics import Diagnostic
from warplab.compiler.signatures import Signature, VariableInfo
from warplab.ptx.program import Program

Build = Literal["as written", "optimised"]
BUILDS: tuple[Build, ...] = get_args(Build)


@dataclass(frozen=True)
class Target:
    """The card that code is compiled for."""

    capability: int  # 75 for compute capability 7.5


T4 = Target(75)


@dataclass(frozen=True)
class TranslationUnit:
    source: str  # normalised
    options: tuple[str, ...] = ()  # as CuPy takes them
    name_expressions: tuple[str, ...] = ()
    untrusted: bool = False  # if so, it can include CUDA's headers and no other file


@dataclass(frozen=True)
class OptimisedBuild:
    """The code that a GPU would run."""

    program: Program
    ptx: str
    lowered_names: dict[str, str]  # name expression -> symbol
    warnings: tuple[Diagnostic, ...]


@dataclass(frozen=True)
class DebugBuild:
    """The code as written, with every access and branch of the source, and what the reader declared."""

    program: Program
    signatures: dict[str, Signature]  # of the kernels, by symbol
    variables: dict[str, VariableInfo]  # shared, constant and device ones, by symbol


class Compiler(Protocol):
    """Both builds raise `CompileError` for a source that does not compile. They agree on their symbols."""

    @property
    def name(self) -> str: ...

    def __hash__(self) -> int:
        """Modules are shared by their compiler."""

    def version(self) -> str:
        """Raises a `KernelError` that says how to get this compiler, if it is not to be had."""

    def build_optimised(self, unit: TranslationUnit, target: Target) -> OptimisedBuild: ...

    def build_debug(self, unit: TranslationUnit, target: Target) -> DebugBuild:
        """Asked only of a unit whose optimised build succeeded."""
