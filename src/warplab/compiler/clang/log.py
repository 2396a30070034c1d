"""Clang's log, as coded diagnostics on the reader's lines."""

import re
from dataclasses import dataclass, field

from warplab.compiler.diagnostics import Code, Diagnostic
from warplab.compiler.source.include_guard import REFUSED
from warplab.compiler.source.lexer import code_lines

SOURCE_NAME = "kernel.cu"
NAMES_FILE = "name expressions"

_MESSAGE = re.compile(
    r"^(?:(?P<file>[^\n]*?):(?P<line>\d+):(?P<column>\d+): )?(?:fatal )?(?P<level>error|warning|note): "
    r"(?P<text>.*?)(?: \[(?P<option>-W[^\]]*)\])?$",
    re.MULTILINE,
)
_ONLY_IN_NVRTC = (
    r"(?:cub|thrust|cuda|cupy|nv|cooperative_groups)/[\w/.]+"
    r"|(?:mma|cuComplex|cuda_(?:fp[468]|awbarrier\w*|texture\w*))\.h"
)
_NAMES_ONLY_IN_NVRTC = (
    r"tex(?:[123]D|Cubemap)\w*|surf(?:[123]D|Cubemap)\w*|cuda(?:Texture|Surface)Object_t|r?normf?|[jy]nf?|__vi\w+\d\w*"
    r"|__nv_(?:atomic|fp|bswap)\w+|(?:u?long|u?longlong|double)4_(?:16|32)a|__barrier_sync\w*|__prof_trigger"
    r"|__hcmadd|__h\w+2_mask|__half2u?char_rz|h2?tanh_approx"
)
_POSITION = r"(?:__\w+(?:Idx|Dim)_t|uint3|dim3)'"
_VECTOR = r"'(?:const )?(?:float|double|u?int)[234]'"

# A pattern is sought in the message, then " @", the source from the column on, and the notes. The first that is found
# gives the code. A group in the pattern gives the subject.
_CODES: list[tuple[Code, str]] = [
    ("needs-nvrtc", rf"^'({_ONLY_IN_NVRTC})' file not found"),
    ("needs-nvrtc", rf"{REFUSED}.* @.*include\s*[<\"]({_ONLY_IN_NVRTC})[>\"]"),
    ("needs-nvrtc", r"warplab_needs_nvrtc: ([\w ]+) @"),
    ("needs-nvrtc", rf"(?:undeclared identifier|unknown type name) '({_NAMES_ONLY_IN_NVRTC})'"),
    ("needs-nvrtc", r"named '(\w+)' in namespace 'cuda(?:::std)?'"),
    ("needs-nvrtc", r"named '(invoke_one\w*|\w+_update|\w+_async|barrier_\w+)' in .*'cooperative_groups"),
    ("refused-directive", REFUSED),
    ("missing-header", r"^'([^']*)' file not found"),
    ("out-of-memory", r"(?i)^[^@]*(?:out of memory|allocation failed|bad_alloc)"),
    ("needs-newer-card", r"(?:identifier|named) '(__reduce_\w+_sync|__cluster\w+|this_cluster|cluster_group)'"),
    ("host-code", r"cudaConfigureCall|kernel launch from|call to global function|reference to __(?:host|global)__"),
    ("unknown-directive", "^invalid preprocessing directive"),
    ("stray-hash", "^expected .* @#"),
    ("linkage-not-allowed", r'^expected unqualified-id @"C|^templates must have C\+\+ linkage'),
    ("expected-semicolon", "^expected ';'"),
    ("expected-parenthesis", r"^expected '\)'"),
    ("expected-bracket", r"^expected '\]'"),
    ("expected-brace", r"^expected '\}'"),
    ("expected-declaration", r"^expected unqualified-id @(?:\{|for\b|if\b|return\b)|^extraneous closing brace"),
    ("expected-statement", r"^expected (?:statement|expression @else\b)"),
    ("expected-identifier", "^expected (?:unqualified-id|identifier)"),
    ("expected-token", "^expected"),
    ("shared-without-type", r"^a type specifier is required.*\n.*\b__shared__"),
    ("missing-type", r"^a type specifier is required|^unknown type name '_*global_*'"),
    ("bad-character", "^(?:unexpected character|character <U|treating Unicode|source file is not valid)"),
    ("unclosed-quote", "^missing terminating"),
    ("syntax", "^(?:unexpected|extraneous|unterminated|#else without|#endif without)"),
    ("bad-dereference", "^indirection requires pointer"),
    ("not-a-struct", "^member reference (?:base )?type"),
    ("no-effect", "^[^@]*(?:has no effect|result unused)"),
    ("kernel-returns-value", "must have void return type|^void function .* should not return"),
    ("two-types", "^cannot combine with previous"),
    ("array-of-unsized-rows", "^array has incomplete element type"),
    ("redeclared", "^redefinition of"),
    ("not-assignable", "^[^@]*is not assignable|^cannot assign to|^no setter defined"),
    ("used-before-set", "^variable .* is uninitialized when used"),
    ("unused", "^unused variable|^variable .* set but not used"),
    ("missing-return", "^non-void (?:function|lambda) does not return"),
    ("size-not-constant", "^variable length array|^array size is not a constant"),
    ("unsized-array", "array type needs an explicit size"),
    ("shared-initializer", "^initialization is not supported for __shared__"),
    ("local-constant", r"not allowed on non-static local variables @__constant__"),
    ("index-without-axis", rf"^[^@]*{_POSITION}|^no viable overloaded operator\[\].* @\[\s*\w+(?:Idx|Dim)\s*\]"),
    ("not-a-pointer", "^subscripted value is not an array"),
    ("vector-operator", rf"^(?:invalid operands|no viable|type|invalid argument type)[^@]*{_VECTOR}"),
    ("pointer-for-number", r"^invalid operands[^@]*\*(?:__restrict)?'|^invalid operands[^@]*\]'"),
    ("not-an-integer", "^array subscript is not an integer|^invalid operands[^@]* @(?:[%^&|]|<<|>>)"),
    ("pointer-for-number", r"^(?:assigning to|cannot initialize a variable of type) '[^'*]*'[^@]*'[^']*[*\]]'"),
    ("pointer-for-number", r"^assigning to '[^']*\*' from (?:incompatible type )?'[^'*]*'"),
    ("not-a-function", "^called object type"),
    ("casts-away-const", "casts away qualifiers"),
    ("bad-cast", r"^\w+_cast from .* is not allowed|^cannot cast from"),
    ("bad-literal", "^invalid (?:digit|suffix)|^no matching literal operator"),
    ("atomic-without-address", r"(?s)^no matching[^@]*'atomic.*conversion from '[^'*]*' to '[^']*\*' for 1st"),
    ("atomic-on-const", r"(?s)^no matching function for call to 'atomic.*would lose const"),
    ("atomic-types", "^(?:no matching function for )?call to 'atomic"),
    ("char-for-string", r"(?s)^no matching function.*from '(?:int|char)' to 'const char \*'"),
    ("wrong-arguments", "^no matching function|^too (?:few|many) arguments"),
    ("ambiguous-call", r"^call to '\w+' is ambiguous"),
    ("assignment-in-condition", r"^using the result of an assignment.* @=\s*[\d.]+\w*\s*\)"),
    ("unsigned-comparison", "^result of comparison of .*unsigned expression"),
    ("not-in-namespace", r"^no \w+ named '\w+' in namespace|^use of undeclared identifier 'cub'"),
    ("undefined-name", r"^(?:use of undeclared identifier|unknown type name|no template named) '(\w+)'"),
]  # fmt: skip


@dataclass
class _Message:
    found: re.Match[str]
    notes: list[re.Match[str]] = field(default_factory=list)


def read_log(log: str, source: str, failed: bool) -> list[Diagnostic]:
    """A failed build has at least one error, if only the whole log."""
    messages: list[_Message] = []
    for found in _MESSAGE.finditer(log):
        if found["level"] != "note":
            messages.append(_Message(found))
        elif messages:
            messages[-1].notes.append(found)
    diagnostics = [diagnostic for message in messages if (diagnostic := _coded(message, source))]
    if any(diagnostic.severity == "error" and diagnostic.line for diagnostic in diagnostics):
        # The text around the source then has errors of its own, which only follow from the reader's.
        return [diagnostic for diagnostic in diagnostics if diagnostic.line]
    if failed and not any(diagnostic.severity == "error" for diagnostic in diagnostics):
        text = " ".join(log.split())[:300] or "it gave no reason"
        return [Diagnostic("error", _code_of(text)[0], None, f"clang stopped: {text}")]
    return diagnostics


def _is_in_source(found: re.Match[str]) -> bool:
    return re.split(r"[/\\]", found["file"] or "")[-1] == SOURCE_NAME


def _code_of(evidence: str) -> tuple[Code, str]:
    for code, pattern in _CODES:
        if found := re.search(pattern, evidence):
            return code, found[1] if found.lastindex else ""
    return "other", ""


def _coded(message: _Message, source: str) -> Diagnostic | None:
    found, lines = message.found, source.rstrip().split("\n")
    text = re.sub(r"__(?:\w+Idx|(\w+Dim))_t\b", lambda name: "dim3" if name[1] else "uint3", found["text"])
    if _is_in_source(found):
        line: int | None = max(min(int(found["line"]), len(lines)), 1)
    elif found["level"] == "warning":
        return None  # a header's own affair
    elif found["file"] and not found["file"].startswith("include") and text.startswith("expected"):
        line = len(lines) if found["file"] != NAMES_FILE or "'}'" in text else None  # the source stopped short
    else:  # an error inside a template is caused by the reader's line that instantiated it
        line = next((int(note["line"]) for note in message.notes if _is_in_source(note)), None)
    if found["file"] == NAMES_FILE and "'}'" not in text:
        return Diagnostic("error", "bad-name-expression", None, f"{text} (in a name expression)")

    written = lines[line - 1] if line and _is_in_source(found) else ""
    rest = written.encode(errors="replace")[int(found["column"] or 1) - 1 :].decode(errors="replace")
    code, subject = _code_of("\n".join([f"{text} @{rest}", written, *(note["text"] for note in message.notes)]))
    if (
        found["level"] == "warning"
        and code == "other"
        and "parenthes" in "".join(n[0] for n in [found, *message.notes])
    ):
        return None  # advice on style, which comes with the warning about = in a condition
    if code == "expected-semicolon" and line and re.search("after (?:expression|return)|end of declaration", text):
        line = _line_of_next_token(source, line, len(written) - len(rest))
    if code in ("wrong-arguments", "atomic-types", "atomic-without-address", "atomic-on-const"):
        text += _first_reason(message)
    if code == "expected-statement":
        text = "expected a statement"
    return Diagnostic("warning" if found["level"] == "warning" else "error", code, line, text, subject)


def _line_of_next_token(source: str, line: int, column: int) -> int:
    """The hints take a missing semicolon to be reported where the compiler noticed it."""
    rest = [code_lines(source)[line - 1][column:], *code_lines(source)[line:]]
    return line + next((distance for distance, code in enumerate(rest) if code.strip()), 0)


def _first_reason(message: _Message) -> str:
    """Why a function did not fit. Of many overloads, any one's reason would mislead."""
    reasons = [note["text"].partition(": ")[2] for note in message.notes if note["text"].startswith("candidate")]
    return f": {reasons[0]}" if len(set(reasons)) == 1 and reasons[0] else ""
