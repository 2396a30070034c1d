// Starts Pyodide with NumPy and Warplab. The page's worker and the replay under Node both come through here.

import { parseTar } from "nanotar";
import { loadPyodide, type PyodideAPI } from "pyodide";
import { info } from "pyodide/pyodide-lock.json";

import type { OpenPiece, PieceName } from "../pieces";
import type { RunClang } from "./clang";

type Settings = NonNullable<Parameters<typeof loadPyodide>[0]>;
type FileSystem = PyodideAPI["FS"];

/** Pyodide takes its files by address. This gives one to contents that are already here. */
export type GiveAddress = (name: PieceName, contents: ArrayBuffer) => string;

export interface Python {
  pyodide: PyodideAPI;
  /** Imports all that a request needs, and returns `warplab.page.api.handle`. */
  importHandler(): (request: string) => string;
  connect(runClang: RunClang): void;
}

interface PythonSide {
  import_handler(): (request: string) => string;
  connect_clang(run: (call: string) => string): void;
}

export async function startPython(open: OpenPiece, giveAddress: GiveAddress): Promise<Python> {
  const read = (name: PieceName) => new Response(open(name)).arrayBuffer();
  const addressOf = async (name: PieceName) => giveAddress(name, await read(name));
  const [wasm, script, stdLibURL, ...archives] = await Promise.all([
    addressOf("pyodide.asm.wasm"),
    addressOf("pyodide.asm.mjs"),
    addressOf("python_stdlib.zip"),
    read("packages.tar"),
    read("warplab.tar"),
  ]);
  const glue = (await import(script)) as { default: Settings["createPyodideModule"] };
  const pyodide = await loadPyodide({
    // Pyodide appends the file's name again.
    indexURL: wasm.slice(0, -"pyodide.asm.wasm".length),
    stdLibURL,
    createPyodideModule: glue.default,
    lockFileContents: JSON.stringify({ info, packages: {} }),
    env: { WARPLAB_DEVICE: "cpu", WARPLAB_COMPILER: "clang", PYTHONDONTWRITEBYTECODE: "1" },
    fsInit: (fileSystem, { sitePackages }) => {
      for (const archive of archives) unpack(archive, fileSystem, sitePackages);
      return Promise.resolve();
    },
  });
  const pythonSide = pyodide.pyimport("warplab.publishing.live.in_worker") as PythonSide;
  return {
    pyodide,
    importHandler: () => pythonSide.import_handler(),
    connect: (runClang) =>
      pythonSide.connect_clang((call) => JSON.stringify(runClang(...(JSON.parse(call) as Parameters<RunClang>)))),
  };
}

function unpack(archive: ArrayBuffer, fileSystem: FileSystem, folder: string): void {
  for (const { name, data } of parseTar(archive)) {
    const path = `${folder}/${name}`;
    fileSystem.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    fileSystem.writeFile(path, data ?? "", { canOwn: true });
  }
}
