// Runs WebAssembly clang on files that are held in memory.

import type { Tree } from "@yowasp/clang";
import { Application, Exit, instantiate } from "yowasp-clang-parts";

import { COMPILER_PIECES, type OpenPiece } from "../pieces";

export type ClangModules = Record<string, WebAssembly.Module>;
export type ClangResult = [status: number, stdout: string, stderr: string];
export type RunClang = (args: string[], files: Record<string, string>) => ClangResult;

// What a shell reports of a native clang that aborts.
const CRASHED = 134;

export async function compileClang(open: OpenPiece): Promise<ClangModules> {
  const headers = { "Content-Type": "application/wasm" };
  const entries = COMPILER_PIECES.map(
    async (name) => [name, await WebAssembly.compileStreaming(new Response(open(name), { headers }))] as const,
  );
  return Object.fromEntries(await Promise.all(entries));
}

export async function startClang(modules: ClangModules): Promise<RunClang> {
  const resources = { totalSize: 0, modules: () => modules, filesystem: () => ({}) };
  const llvm = new Application(resources, instantiate, "llvm");
  await llvm.run(null, {}, { fetchProgress: () => undefined });

  // Text alone goes to and from Python, so a precompiled header that one run writes stays here for the later ones.
  const precompiled: Tree = {};

  return (args, files) => {
    const [stdout, stderr] = [new Output(), new Output()];
    let status = 0;
    try {
      const options = { stdout: stdout.write, stderr: stderr.write, decodeASCII: false, synchronously: true } as const;
      const after = llvm.run(args, Object.assign(asTree(files), precompiled), options);
      for (const [name, contents] of Object.entries(after)) if (name.endsWith(".pch")) precompiled[name] = contents;
    } catch (error) {
      // Each run has an instance of its own, so a trap or a full stack spoils no later one.
      status = error instanceof Exit ? error.code : CRASHED;
      if (!(error instanceof Exit)) stderr.text += `\nclang crashed: ${String(error)}\n`;
    }
    return [status, stdout.text, stderr.text];
  };
}

class Output {
  text = "";
  private readonly decoder = new TextDecoder();

  readonly write = (bytes: Uint8Array | null): void => {
    if (bytes) this.text += this.decoder.decode(bytes, { stream: true });
  };
}

function asTree(files: Record<string, string>): Tree {
  const folder = () => Object.create(null) as Tree;
  const root = folder();
  for (const [path, text] of Object.entries(files)) {
    const names = path.split("/").filter((name) => name !== "" && name !== ".");
    const fileName = names.pop() ?? "";
    names.reduce((parent, name) => (parent[name] ??= folder()) as Tree, root)[fileName] = text;
  }
  return root;
}
