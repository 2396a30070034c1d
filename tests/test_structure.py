"""Rules of the house that import-linter does not hold."""

import ast
import graphlib
from pathlib import Path

import pytest

import warplab

PACKAGE = Path(warplab.__file__).parent
FILES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
    if not {"catalog", "example"} & set(path.parts)
}


@pytest.fixture(scope="module")
def trees():
    return {name: ast.parse(path.read_text(encoding="utf-8")) for name, path in FILES.items()}


def imports_of(node):
    """The package's files that are imported, in functions too, but not for annotations alone."""
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names if alias.name in FILES)
    elif isinstance(node, ast.ImportFrom) and node.module in FILES:
        for alias in node.names:
            yield submodule if (submodule := f"{node.module}.{alias.name}") in FILES else node.module
    for child in ast.iter_child_nodes(node):
        yield from imports_of(child)


def test_no_files_import_each_other_in_a_circle(trees):
    graph = {name: set(imports_of(tree)) - {name} for name, tree in trees.items()}
    assert set(graphlib.TopologicalSorter(graph).static_order()) == set(FILES)


def test_every_finding_is_given_a_code(trees):
    calls = [
        (name, node)
        for name, tree in trees.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "Finding"
    ]
    assert len(calls) > 20
    uncoded = [
        f"{name}:{call.lineno}"
        for name, call in calls
        if len(call.args) < 5 and not any(keyword.arg in ("code", None) for keyword in call.keywords)
    ]
    assert uncoded == []


def test_only_nvidias_compilers_read_their_log_or_debug_data(trees):
    private = {f"warplab.compiler.nvrtc.{name}" for name in ("log", "dwarf", "debug_info")}
    readers = {name for name, tree in trees.items() if private & set(imports_of(tree))}
    assert readers and all(name.startswith(("warplab.compiler.nvrtc.", "warplab.compiler.nvcc.")) for name in readers)
