// Whatever goes wrong in a worker, in words that a reader can act on.

import { tellPage } from "./messages";

/** Its message is already meant for the reader. */
export class ReaderError extends Error {}

const OUT_OF_MEMORY = /MemoryError|out of memory|allocation failed|could not allocate|Cannot allocate|\bOOM\b/i;

export function reportFailure(error: unknown, stage: "starting" | "running"): void {
  console.error(error);
  tellPage({ type: "failed", message: describe(error, stage) });
}

function describe(error: unknown, stage: "starting" | "running"): string {
  if (error instanceof ReaderError) return error.message;
  // A Python traceback ends with its cause.
  const cause = String(error).trim().split("\n").at(-1)?.slice(0, 300) ?? "";
  if (OUT_OF_MEMORY.test(cause)) {
    return stage === "running"
      ? "The browser ran out of memory. Use smaller arrays or fewer threads, and try again."
      : "The browser has too little memory to start the compiler. Close some tabs, and try again.";
  }
  return stage === "running"
    ? `Warplab crashed on this kernel (${cause}). Your code is safe. Try again, or run it in the chapter's notebook.`
    : `The compiler could not start (${cause}). Try again; if it fails again, update your browser.`;
}
