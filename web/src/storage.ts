// Where the browser keeps the engine's pieces.

/** The key leaves out the site's folder, so that the book and assignments on one host share a download. */
const keyOf = (file: string) => `/warplab-engine/${file}`;

const CACHE_NAME = `warplab-engine ${new URL(".", import.meta.url).pathname}`;

export function findStored(file: string): Promise<Response | undefined> {
  return ifPossible(() => caches.match(keyOf(file)));
}

/** Also drops the pieces of this site's earlier builds. */
export async function store(file: string, contents: Blob): Promise<void> {
  await ifPossible(async () => {
    const cache = await caches.open(CACHE_NAME);
    const current = Object.values(MANIFEST).map((piece) => keyOf(piece.file));
    for (const request of await cache.keys()) {
      if (!current.includes(new URL(request.url).pathname)) await cache.delete(request);
    }
    await cache.put(keyOf(file), new Response(contents));
  });
}

export async function forget(file: string): Promise<void> {
  await ifPossible(async () => {
    for (const cacheName of await caches.keys()) await (await caches.open(cacheName)).delete(keyOf(file));
  });
}

/** Storage may be full, forbidden, or absent as over plain HTTP. Only working offline needs it. */
async function ifPossible<T>(action: () => Promise<T>): Promise<T | undefined> {
  try {
    return await action();
  } catch {
    return undefined;
  }
}
