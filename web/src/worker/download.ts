// Fetches each piece once, and keeps it in the browser's storage.

import type { PieceName } from "../pieces";
import { findStored, forget, store } from "../storage";
import { ReaderError, reportFailure } from "./failures";
import { tellPage } from "./messages";

type Chunk = Uint8Array<ArrayBuffer>;

const FOLDER = new URL("engine/", import.meta.url);
const TRY_AGAIN = "Check your connection, and try again.";

/** A piece's contents. A failure is reported from here, since a stream's reader would put its own in its place. */
export function openPiece(name: PieceName): ReadableStream<Chunk> {
  const { readable, writable } = new TransformStream<Chunk, Chunk>();
  deliver(name, writable).catch((error: unknown) => reportFailure(error, "starting"));
  return readable;
}

async function deliver(name: PieceName, target: WritableStream<Chunk>): Promise<void> {
  const { file, bytes } = MANIFEST[name];
  const stored = await findStored(file);
  const chunks: Chunk[] = [];
  let loadedBytes = 0;
  const count = new TransformStream<Chunk, BufferSource>({
    transform(chunk, controller) {
      if (!stored) chunks.push(chunk);
      loadedBytes += chunk.length;
      tellPage({ type: "progress", piece: name, loadedBytes, stored: stored !== undefined });
      controller.enqueue(chunk);
    },
  });
  try {
    const { body } = stored ?? (await download(file));
    if (!body) throw new Error("empty response");
    // gzip's checksum and length catch a file that is damaged or cut short.
    await body
      .pipeThrough(count)
      .pipeThrough(new DecompressionStream("gzip"))
      .pipeTo(target, { preventAbort: true, preventClose: true });
  } catch (error) {
    if (error instanceof ReaderError) throw error;
    await forget(file);
    if (loadedBytes === 0) throw new ReaderError(`The compiler could not be downloaded. ${TRY_AGAIN}`);
    const fault = loadedBytes < bytes ? "stopped before its end" : "arrived damaged";
    throw new ReaderError(`The compiler's download ${fault}. ${TRY_AGAIN}`);
  }
  // Before the stream ends, since a worker may be ended as soon as it has what it needs.
  if (!stored) await store(file, new Blob(chunks));
  await target.close();
}

async function download(file: string): Promise<Response> {
  // Without storage of our own, the browser's cache has to serve.
  const response = await fetch(new URL(file, FOLDER), { cache: "caches" in self ? "no-store" : "default" });
  if (response.status === 404) {
    throw new ReaderError("The site has been updated since this page was opened. Reload the page, and try again.");
  }
  if (!response.ok) throw new ReaderError(`The site answered ${response.status} for the compiler. Try again later.`);
  return response;
}
