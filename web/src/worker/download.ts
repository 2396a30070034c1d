// Fetches each piece once, and keeps it in the browser's storage.

import type { PieceName } from "../pieces";
import { ReaderError, reportFailure } from "./failures";
import { tellPage } from "./messages";

type Chunk = Uint8Array<ArrayBuffer>;

const FOLDER = new URL("engine/", import.meta.url);
const CACHE_NAME = `warplab-engine ${FOLDER.pathname}`;
const STALL_MS = 30_000;
const TRY_AGAIN = "Check your connection, and try again.";

/** A piece's contents. Its failure is reported from here, since those who read a stream put their own error in its place. */
export function openPiece(name: PieceName): ReadableStream<Chunk> {
  const { readable, writable } = new TransformStream<Chunk, Chunk>();
  deliver(name, writable).catch((error: unknown) => reportFailure(error, "starting"));
  return readable;
}

async function deliver(name: PieceName, target: WritableStream<Chunk>): Promise<void> {
  const { file, bytes } = MANIFEST[name];
  const stored = await inStorage(() => caches.match(keyOf(file)));
  const stall = new AbortController();
  const giveUpLater = () => setTimeout(() => stall.abort(), STALL_MS);
  let timer = giveUpLater();
  const chunks: Chunk[] = [];
  let loadedBytes = 0;
  const count = new TransformStream<Chunk, BufferSource>({
    transform(chunk, controller) {
      clearTimeout(timer);
      timer = giveUpLater();
      if (!stored) chunks.push(chunk);
      loadedBytes += chunk.length;
      tellPage({ type: "progress", piece: name, loadedBytes, stored: stored !== undefined });
      controller.enqueue(chunk);
    },
  });
  try {
    const { body } = stored ?? (await download(file, stall.signal));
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
  } finally {
    clearTimeout(timer);
  }
  // Before the stream ends, since a worker may be ended as soon as it has what it needs.
  if (!stored) await keep(file, new Blob(chunks));
  await target.close();
}

async function download(file: string, signal: AbortSignal): Promise<Response> {
  // Without storage of our own, the browser's cache has to serve.
  const response = await fetch(new URL(file, FOLDER), { signal, cache: "caches" in self ? "no-store" : "default" });
  if (response.status === 404) {
    throw new ReaderError("The site has been updated since this page was opened. Reload the page, and try again.");
  }
  if (!response.ok) throw new ReaderError(`The site answered ${response.status} for the compiler. Try again later.`);
  return response;
}

/** The key leaves out the site's folder, so that the book and assignments on one host share a download. */
function keyOf(file: string): string {
  return `/warplab-engine/${file}`;
}

async function keep(file: string, contents: Blob): Promise<void> {
  await inStorage(async () => {
    const cache = await caches.open(CACHE_NAME);
    const current = Object.values(MANIFEST).map((piece) => keyOf(piece.file));
    for (const request of await cache.keys()) {
      if (!current.includes(new URL(request.url).pathname)) await cache.delete(request);
    }
    await cache.put(keyOf(file), new Response(contents));
  });
}

async function forget(file: string): Promise<void> {
  await inStorage(async () => {
    for (const cacheName of await caches.keys()) await (await caches.open(cacheName)).delete(keyOf(file));
  });
}

/** Storage may be full, forbidden, or absent as over plain HTTP. Everything works without it, but for being offline. */
async function inStorage<T>(action: () => Promise<T>): Promise<T | undefined> {
  try {
    return await action();
  } catch {
    return undefined;
  }
}
