// Once a reader has run something, the service worker keeps the site for when there is no network.

let asked = false;

export function keepSiteOffline(): void {
  if (asked || !("serviceWorker" in navigator)) return;
  asked = true;
  // A browser may forbid service workers, as in a private window. The page then needs the network to reload.
  register().catch(() => undefined);
}

async function register(): Promise<void> {
  await navigator.serviceWorker.register(new URL("../../service-worker.js", import.meta.url));
  const { active } = await navigator.serviceWorker.ready;
  // These were fetched before it was there to see them.
  active?.postMessage([location.href, ...performance.getEntriesByType("resource").map((entry) => entry.name)]);
}
