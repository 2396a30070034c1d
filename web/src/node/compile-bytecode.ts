// node compile-bytecode.js PYODIDE_FOLDER FOLDER: writes NAME.pyc beside each NAME.py, for Pyodide's own Python.

import { pathToFileURL } from "node:url";

const [pyodideFolder = "", folder = ""] = process.argv.slice(2);
const { loadPyodide } = (await import(pathToFileURL(`${pyodideFolder}/pyodide.mjs`).href)) as typeof import("pyodide");
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
pyodide.mountNodeFS("/sources", folder);
// A hash in place of a time, so that the same source always gives the same bytes.
const compiled = pyodide.runPython(`
import compileall, py_compile
mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
compileall.compile_dir("/sources", stripdir="/sources", legacy=True, quiet=1, invalidation_mode=mode)
`) as boolean;
process.exit(compiled ? 0 : 1);
