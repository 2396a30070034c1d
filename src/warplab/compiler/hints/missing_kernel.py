"""Why a source that compiles has no kernel of the name that was asked for."""

import difflib
import re

from warplab.compiler.signatures import Signature
from warplab.compiler.source.lexer import code_only
from warplab.compiler.source.text import line_at
from warplab.findings import Finding


def explain_missing_kernel(
    name: str, source: str, kernels: dict[str, Signature], lowered_names: dict[str, str]
) -> Finding:
    plain = _template_name(name)
    code = code_only(source)
    definition = re.search(rf"[\w)][\s*&]+({re.escape(plain)})\s*\(", code)
    line = line_at(code, definition.start(1)) if definition else None
    before = re.split(r"[;{}]", code[: definition.start(1)])[-1] if definition else ""
    renamed = next((kernel for kernel in kernels.values() if kernel.name == plain), None)
    if listed := [text for text in lowered_names if _template_name(text) == plain]:
        message = (
            f"name_expressions has {', '.join(map(repr, listed))}, but not {name!r}. "
            "Add it there, spelled exactly as you ask for it."
        )
    elif "__global__" in before and (template := re.search(r"\btemplate\s*<([^>]*)", before)):
        values = ("float" if re.search("class|typename", blank) else "1" for blank in template[1].split(","))
        example = name if "<" in name else f"{name}<{', '.join(values)}>"
        message = (
            f"{plain} is a template, so it has no code until its arguments are named. Use "
            f'cp.RawModule(code=source, name_expressions=["{example}"]).get_function("{example}").'
        )
    elif renamed:
        line = renamed.line
        message = (
            f"C++ renamed the kernel {plain} to {renamed.entry}, so CuPy cannot find it. "
            'Put extern "C" before __global__ to keep its name.'
        )
    elif definition and "__global__" not in before:
        message = f'{plain} is not a kernel, so it cannot be launched. Declare it extern "C" __global__ void.'
    else:
        line, message = None, f"the source has no kernel named {name}. {_what_it_has(name, kernels, lowered_names)}"
    return Finding("compile", "error", line, message, "no-such-kernel", {"name": name})


def _what_it_has(name: str, kernels: dict[str, Signature], lowered_names: dict[str, str]) -> str:
    expressions = {entry: text for text, entry in lowered_names.items()}
    names = [expressions.get(entry, kernel.name) for entry, kernel in kernels.items()]
    by_lower_case = {known.lower(): known for known in names}
    if close := difflib.get_close_matches(name.lower(), by_lower_case, n=1):
        return f"Did you mean {by_lower_case[close[0]]}?"
    return f"It has: {', '.join(names)}." if names else f'Define it as extern "C" __global__ void {name}(...).'


def _template_name(expression: str) -> str:
    return expression.partition("<")[0].rpartition("::")[2].strip("& ")
