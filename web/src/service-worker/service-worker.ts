// Keeps a copy of each page and file. The network always comes first, so a rebuilt site is never hidden by its copy.

declare const self: ServiceWorkerGlobalScope;
/** The scripts, and what they may ask for later, relative to the site's root. */
declare const OFFLINE_FILES: string[];

const ROOT = self.registration.scope;
const CACHE_NAME = `warplab-site ${new URL(ROOT).pathname}`;
const SCRIPTS = `${ROOT}_static/live/`;
// The workers store the engine's pieces themselves, once they know them to be whole.
const NEVER_KEPT = [`${SCRIPTS}engine/`, `${ROOT}wheels/`];
const CURRENT = OFFLINE_FILES.map((file) => new URL(file, ROOT).href);

const isKept = (url: string) => url.startsWith(ROOT) && !NEVER_KEPT.some((folder) => url.startsWith(folder));

/** One copy for all of a file's versions and spellings. */
const keyOf = (url: string) => url.replace(/[?#].*/s, "").replace(/\/$/, "/index.html");

async function keep(url: string, response: Response): Promise<void> {
  // A browser refuses a redirected response as the answer to a navigation.
  if (response.status !== 200 || response.redirected) return;
  await (await caches.open(CACHE_NAME)).put(keyOf(url), response);
}

async function fetchAndKeep(urls: string[]): Promise<void> {
  const kept = urls.filter(isKept);
  await Promise.allSettled(kept.map(async (url) => keep(url, await fetch(url, { cache: "no-cache" }))));
}

async function dropOldScripts(): Promise<void> {
  const cache = await caches.open(CACHE_NAME);
  for (const { url } of await cache.keys()) {
    if (url.startsWith(SCRIPTS) && !CURRENT.includes(url)) await cache.delete(url);
  }
}

async function answer(event: FetchEvent): Promise<Response> {
  const { request } = event;
  try {
    const response = await fetch(request);
    event.waitUntil(keep(request.url, response.clone()).catch(() => undefined));
    return response;
  } catch (error) {
    const copy = await caches.match(keyOf(request.url), { cacheName: CACHE_NAME, ignoreVary: true });
    if (copy) return copy;
    if (request.mode !== "navigate") throw error;
    const text = "The site cannot be reached, and this page has not been kept for reading offline.";
    return new Response(text, { status: 503, headers: { "Content-Type": "text/plain; charset=utf-8" } });
  }
}

self.addEventListener("install", (event) => event.waitUntil(fetchAndKeep(CURRENT).then(() => self.skipWaiting())));
self.addEventListener("activate", (event) => event.waitUntil(dropOldScripts().then(() => self.clients.claim())));
self.addEventListener("message", (event) => event.waitUntil(fetchAndKeep(event.data as string[])));
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && isKept(event.request.url)) event.respondWith(answer(event));
});

export {};
