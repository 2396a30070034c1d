// node run-script.js ENGINE_FOLDER SCRIPT [ARGUMENT...]: runs a Python script on the engine that a page would load.
// The working folder is mounted at /host, and the script runs there.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

import type { OpenPiece } from "../pieces";
import { compileClang, startClang } from "../worker/clang";
import { type GiveAddress, startPython } from "../worker/python";

const [engineFolder = "", script = "", ...scriptArguments] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "warplab-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

const open: OpenPiece = (name) => new Blob([gunzipSync(readFileSync(join(engineFolder, MANIFEST[name].file)))]).stream();
const fileAddress: GiveAddress = (name, contents) => {
  writeFileSync(join(scratch, name), new Uint8Array(contents));
  return join(scratch, name);
};

const [modules, python] = await Promise.all([compileClang(open), startPython(open, fileAddress)]);
python.connect(await startClang(modules));
const { pyodide } = python;
pyodide.mountNodeFS("/host", process.cwd());
pyodide.FS.chdir("/host");
try {
  pyodide.runPython(`import sys; sys.argv = ${JSON.stringify([script, ...scriptArguments])}`);
  pyodide.runPython(readFileSync(script, "utf8"), { filename: script });
} catch (error) {
  console.error(String(error));
  process.exitCode = 1;
}
