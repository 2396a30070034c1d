"""Turns web/src into scripts, with esbuild."""

import contextlib
import json
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from warplab.publishing.live.toolchain import WEB, call, node, node_modules

_OPTIONS = [
    "--bundle",
    "--minify",
    "--target=es2022",
    "--log-level=error",
    "--alias:yowasp-clang-parts=./yowasp-clang-parts.js",
    # Pyodide and clang import these only under Node.
    "--external:node:*",
    "--external:ws",
]


@dataclass
class Bundler:
    folder: Path  # a copy of web/, under the folder that holds node_modules

    def bundle(self, entry: str, out: Path, *options: str, **constants: object) -> Path:
        """Bundle src/ENTRY into the folder `out`, and return the script."""
        command = [
            *node(node_modules() / "esbuild" / "bin" / "esbuild"),
            f"src/{entry}",
            "--format=esm",
            *_OPTIONS,
            *options,
            *(f"--define:{name}={json.dumps(value)}" for name, value in constants.items()),
            f"--outdir={out.absolute()}",
            "--metafile=outputs.json",
        ]
        call("esbuild", command, self.folder)
        outputs = json.loads((self.folder / "outputs.json").read_text(encoding="utf-8"))["outputs"]
        return next(out / Path(name).name for name in outputs if outputs[name].get("entryPoint") == f"src/{entry}")

    def bundle_for_node(self, entry: str, **constants: object) -> Path:
        return self.bundle(f"node/{entry}", self.folder / "for-node", "--out-extension:.js=.mjs", **constants)


@contextlib.contextmanager
def bundler() -> Iterator[Bundler]:
    with tempfile.TemporaryDirectory(dir=node_modules().parent) as scratch:
        folder = Path(scratch)
        shutil.copytree(WEB / "src", folder / "src")
        clang = (node_modules() / "@yowasp" / "clang" / "gen" / "bundle.js").read_bytes()
        (folder / "yowasp-clang-parts.js").write_bytes(clang + b"export { Application, instantiate };\n")
        yield Bundler(folder)
