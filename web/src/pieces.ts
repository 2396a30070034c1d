// The large files that the engine is made of. The build compresses them, and names each after its contents.

export const COMPILER_PIECES = ["llvm.core.wasm", "llvm.core2.wasm", "llvm.core3.wasm", "llvm.core4.wasm"] as const;
export const PYTHON_PIECES = [
  "pyodide.asm.wasm",
  "pyodide.asm.mjs",
  "python_stdlib.zip",
  "packages.tar",
  "warplab.tar",
] as const;

export type PieceName = (typeof COMPILER_PIECES)[number] | (typeof PYTHON_PIECES)[number];

export interface Piece {
  file: string;
  /** Its size as it is downloaded. */
  bytes: number;
}

export type Manifest = Record<PieceName, Piece>;

/** Gives a piece's contents, no longer compressed. */
export type OpenPiece = (name: PieceName) => ReadableStream<Uint8Array<ArrayBuffer>>;
