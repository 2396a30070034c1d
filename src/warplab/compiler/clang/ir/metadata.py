"""The numbered nodes at the end of a module, read only when they are asked for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_KIND = re.compile(r"(?:distinct )?!(\w*)")
_FIELD = re.compile(r'(\w+): (?:"([^"]*)"|([^,)]*))')
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|\\)")


def unescaped(text: str) -> bytes:
    return _ESCAPE.sub(lambda found: b"\\" if found[1] == b"\\" else bytes([int(found[1], 16)]), text.encode())


@dataclass(frozen=True)
class Node:
    kind: str  # such as DILocation; empty for a list
    fields: dict[str, str]

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "")

    def number(self, name: str) -> int:
        return int(self[name]) if self[name].isdigit() else 0


class Metadata:
    """Nodes are named as in the text: `!12`. Any other name gives an empty node."""

    def __init__(self, source_name: str) -> None:
        self.texts: dict[str, str] = {}
        self._source_name = source_name
        self._nodes: dict[str, Node] = {}
        self._lines: dict[str, int | None] = {}

    def __getitem__(self, name: str) -> Node:
        if name not in self._nodes:
            text = self.texts.get(name, "")
            kind = _KIND.match(text)
            fields = {
                key: plain or unescaped(quoted).decode(errors="replace") for key, quoted, plain in _FIELD.findall(text)
            }
            self._nodes[name] = Node(kind[1] if kind else "", fields)
        return self._nodes[name]

    def members(self, name: str) -> list[Node]:
        return [self[member] for member in re.findall(r"!\d+", self.texts.get(name, ""))]

    def all_of(self, kind: str) -> Iterator[Node]:
        return (self[name] for name, text in self.texts.items() if text.startswith(f"!{kind}("))

    def declared_line(self, node: Node) -> int | None:
        """None for what a header declares."""
        return (node.number("line") or None) if self._is_in_source(node) else None

    def line(self, location: str) -> int | None:
        """The reader's line: for code that was inlined from a header, that of the call."""
        if location not in self._lines:
            node = self[location]
            own = node.number("line") if self._is_in_source(self[node["scope"]]) else 0
            self._lines[location] = own or (self.line(node["inlinedAt"]) if node["inlinedAt"] else None)
        return self._lines[location]

    def _is_in_source(self, node: Node) -> bool:
        return re.split(r"[/\\]", self[node["file"]]["filename"])[-1] == self._source_name
