"""`load`: the kernels of any file, for launching and tracing from Python."""

import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from warplab import device
from warplab.compiler.loading import load_module
from warplab.compiler.source.host_code import INCLUDE, KernelFile, kernels_only
from warplab.compiler.source.lexer import as_preprocessed
from warplab.compiler.source.text import normalise
from warplab.english import suggestion
from warplab.findings import Finding, KernelError
from warplab.inputs.text_files import decode

_header_folders: dict[tuple[tuple[str, str], ...], "tempfile.TemporaryDirectory[str]"] = {}


def load(
    path_or_text: str | os.PathLike[str], options: Sequence[str] = (), name_expressions: Sequence[str] = ()
) -> "LoadedFile":
    """The kernels of a CUDA C++ file, or of its text. Host code, standard headers and PyTorch wrappers are ignored.

    `options` are the compiler's, such as `-DTILE=16` or `-Iinclude`. `name_expressions` are needed only for templated
    kernels that share a `__constant__` or `__device__` variable.
    """
    if not isinstance(path_or_text, str | os.PathLike):
        raise TypeError(f"load takes a file's path or its text, not a {type(path_or_text).__name__}.")
    if isinstance(options, str) or isinstance(name_expressions, str):
        raise TypeError('options and name_expressions are lists of strings, such as ["-DTILE=16"].')
    if isinstance(path_or_text, str) and re.search(r"[\n;]|__global__", path_or_text):
        text, folder = normalise(path_or_text), Path()
    else:
        path = Path(path_or_text).expanduser()
        text, folder = decode(path.read_bytes()), path.parent
    search = [Path(option[2:].strip()) for option in options if option.startswith("-I")]
    headers: dict[str, str] = {}
    text = _gather_headers(text, folder, search, headers, {})
    return LoadedFile(text, headers, tuple(options), list(name_expressions))


class LoadedFile:
    """Like a `cp.RawModule`, whose kernels it gives."""

    def __init__(self, text: str, headers: dict[str, str], options: tuple[str, ...], names: list[str]) -> None:
        self._text, self._headers, self._options = text, headers, options
        self._kernels = kernels_only(text, (), headers).kernels
        self._names = [name for name, needs_more in self._kernels.items() if not needs_more]
        self._names += map(self._full_name, names)
        self._modules: list[Any] = []
        self._has_given_variable = False

    @property
    def kernels(self) -> list[str]:
        return list(self._kernels)

    def get_function(self, name: str) -> Any:
        """A kernel by its name, with any template arguments: `"scale"` or `"sum<float, 256>"`."""
        if not isinstance(name, str):
            raise TypeError(f"The kernel's name must be a string, not a {type(name).__name__}.")
        name = self._full_name(name.strip())
        module = next((module for module in self._modules if name in module.name_expressions), None)
        if module is None and self._has_given_variable:
            raise self._variables_not_shared()
        return (module or self._compile([name])).get_function(name)

    def get_global(self, name: str) -> Any:
        """The address of a `__constant__` or `__device__` variable."""
        if len(self._modules) > 1:
            raise self._variables_not_shared()
        self._has_given_variable = True
        module = self._modules[0] if self._modules else self._compile([])
        return module.get_global(name)

    def __repr__(self) -> str:
        return f"<kernels: {', '.join(self._kernels) or 'none'}>"

    def _compile(self, more: list[str]) -> Any:
        names = tuple(dict.fromkeys(self._names + more))
        file = kernels_only(self._text, names, self._headers)
        options = (*_header_options(file), *file.options, *self._options)
        _ = load_module(file.source, options, names).optimised  # our errors have lines and hints, and CuPy's do not
        self._modules.append(device.cp.RawModule(code=file.source, options=options, name_expressions=names))
        return self._modules[-1]

    def _full_name(self, name: str) -> str:
        plain, bracket, arguments = name.partition("<")
        plain = plain.strip()
        matches = [known for known in self._kernels if known == plain] or [
            known for known in self._kernels if known.endswith(f"::{plain}")
        ]
        if len(matches) > 1:
            raise _no_kernel(name, f"several kernels are named {plain}. Choose one: {', '.join(matches)}.")
        if not matches:
            if re.search(rf"\b{re.escape(plain)}\b", self._text) and re.search(
                r"#\s*define.*(\\\n.*)*__global__", self._text
            ):
                return name  # a macro may make it
            has = f"It has: {', '.join(self._kernels)}." if self._kernels else "It has no __global__ function."
            raise _no_kernel(name, f"the file has no kernel named {plain}. {has}{suggestion(plain, self._kernels)}")
        template = re.search(
            rf"\btemplate\s*<([^;{{}}]*?)>[^;{{}}]*__global__[^;{{}}]*\b{plain.split(':')[-1]}\s*\(", self._text
        )
        if template and not bracket:
            if all("=" in parameter for parameter in template[1].split(",")):
                return f"{matches[0]}<>"
            values = ("float" if re.search("class|typename", each) else "256" for each in template[1].split(","))
            example = f'get_function("{plain}<{", ".join(values)}>")'
            raise _no_kernel(name, f"{plain} is a template <{template[1]}>. Name its arguments, as in {example}.")
        return matches[0] + bracket + arguments

    def _variables_not_shared(self) -> ValueError:
        return ValueError(
            "Each templated kernel is compiled with its own copy of the file's variables. To share them, name those "
            'kernels at the start: warplab.load(file, name_expressions=["sum<float, 256>", ...]).'
        )


def _no_kernel(name: str, message: str) -> KernelError:
    return KernelError([Finding("compile", "error", None, message, "no-such-kernel", {"name": name})])


def _gather_headers(text: str, folder: Path, search: list[Path], headers: dict[str, str], seen: dict[Path, str]) -> str:
    """Reads the reader's own headers into `headers`, and gives the text with the flat names that they have there."""
    for bracket, name in INCLUDE.findall(as_preprocessed(text)):
        folders = [folder] * (bracket == '"') + search
        path = next((path.resolve() for each in folders if (path := each / name).is_file()), None)
        if path is None:
            continue
        if path not in seen:
            seen[path] = f"{len(seen)}_{path.name}" if path.name in seen.values() else path.name
            headers[seen[path]] = _gather_headers(decode(path.read_bytes()), path.parent, search, headers, seen)
        text = re.sub(rf'(include\s*)[<"]{re.escape(name)}[>"]', rf'\1"{seen[path]}"', text)
    return text


def _header_options(file: KernelFile) -> list[str]:
    """CuPy takes headers only from a disk. They stay there for as long as a kernel may be compiled again."""
    key = tuple(file.headers.items())
    if key and key not in _header_folders:
        _header_folders[key] = tempfile.TemporaryDirectory(prefix="warplab-headers-")
        for name, text in key:
            Path(_header_folders[key].name, name).write_text(text, encoding="utf-8")
    return [f"-I{_header_folders[key].name}"] if key else []
