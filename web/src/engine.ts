// The page's door to Warplab. Nothing is fetched until the first call of `run`.

import { keepSiteOffline } from "./offline";
import { type OnProgress, Session } from "./session";
import { findStored } from "./storage";

export type { Progress } from "./session";

export interface RunOptions {
  onProgress?: OnProgress;
  signal?: AbortSignal;
}

let session: Session | undefined;
let lastInQueue: Promise<unknown> = Promise.resolve();
let queueLength = 0;

/**
 * Sends the request to `warplab.page.api.handle`, after all earlier ones, and gives its reply.
 * Rejects with the signal's reason when aborted, and otherwise with an Error that is worded for the reader.
 */
export function run(request: object, options: RunOptions = {}): Promise<unknown> {
  const { onProgress = () => undefined, signal } = options;
  if (queueLength++ > 0) onProgress({ label: "Waiting for another run to end" });
  const text = JSON.stringify(request);
  const reply = lastInQueue.then(() => send(text, onProgress, signal)).finally(() => queueLength--);
  lastInQueue = reply.catch(() => undefined);
  // A call that is stopped while it waits must not wait for its turn to say so.
  return new Promise((resolve, reject) => {
    const stopped = () => reject(signal?.reason as Error);
    if (signal?.aborted) stopped();
    signal?.addEventListener("abort", stopped);
    reply.then(resolve, reject).finally(() => signal?.removeEventListener("abort", stopped));
  });
}

/** For when a reader begins to type: starts the worker ahead of their click, if that needs no download. */
export async function warmUp(): Promise<void> {
  const stored = await Promise.all(Object.values(MANIFEST).map((piece) => findStored(piece.file)));
  if (stored.every(Boolean)) session ??= new Session();
}

async function send(request: string, onProgress: OnProgress, signal?: AbortSignal): Promise<unknown> {
  signal?.throwIfAborted();
  requireSupport();
  if (!session || session.ended) session = new Session();
  const current = session;
  const stop = () => current.end(signal?.reason as Error);
  signal?.addEventListener("abort", stop);
  try {
    await current.ready(onProgress);
    keepSiteOffline();
    onProgress({ label: "Running" });
    return JSON.parse(await current.ask(request));
  } finally {
    signal?.removeEventListener("abort", stop);
    // The next worker starts while the reader edits.
    if (current.ended && current.started) session = new Session();
  }
}

function requireSupport(): void {
  if (location.protocol === "file:") {
    throw new Error("A page that is opened as a file cannot run kernels. Serve its folder with: warplab serve");
  }
  if (!["WebAssembly", "Worker", "DecompressionStream"].every((feature) => feature in globalThis)) {
    throw new Error("This browser cannot run kernels: it is too old, or WebAssembly is switched off.");
  }
}
