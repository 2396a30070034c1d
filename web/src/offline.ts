// Once a reader has run something, the service worker keeps the site for when there is no network.

let asked = false;

export function keepSiteOffline(): void {
  if (asked || !("serviceWorker" in navigator)) return;
  asked = true;
  // A browser may forbid service workers, as in a private window. The page then needs the network to reload.
  register().catch(() => undefined);
}

async function register(): Promise<void> {
  const script = new URL("../../service-worker.js", import.meta.url);
  const { installing, waiting, active } = await navigator.serviceWorker.register(script);
  // It may not have been there to see these go by.
  const fetched = performance.getEntriesByType("resource").map((entry) => entry.name);
  (installing ?? waiting ?? active)?.postMessage([location.href, ...fetched]);
}
