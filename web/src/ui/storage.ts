// What the browser keeps. Each record has a key of its own, so two tabs never write over each other's other work.

const PREFIX = "warplab:";
const FORMAT = 1;

export type Stored = Record<string, unknown>;

/** What the browser would not take. It lasts as long as the page, and can still be exported. */
const unsaved = new Map<string, Stored | undefined>();
const watchers = new Set<() => void>();

export function read(key: string): Stored | undefined {
  if (unsaved.has(key)) return unsaved.get(key);
  const record = fromBrowser(key);
  return record?.format === FORMAT ? record : undefined;
}

/** Undefined removes the record. Returns why it is not kept, or nothing if it is. */
export function write(key: string, record: Stored | undefined): string {
  const problem = toBrowser(key, record);
  if (problem) unsaved.set(key, record);
  else unsaved.delete(key);
  notify();
  return problem;
}

export function keysFrom(start: string): string[] {
  let kept: string[] = [];
  try {
    kept = Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));
  } catch {
    // Storage is denied.
  }
  return [...new Set([...kept, ...unsaved.keys()])].filter((key) => key.startsWith(start)).sort();
}

/** Calls back after any change, in this tab or another. */
export function watch(changed: () => void): void {
  watchers.add(changed);
}

export function isRecord(value: unknown): value is Stored {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function fromBrowser(key: string): Stored | undefined {
  try {
    const record: unknown = JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
    return isRecord(record) ? record : undefined;
  } catch {
    return undefined;
  }
}

function toBrowser(key: string, record: Stored | undefined): string {
  if (Number(fromBrowser(key)?.format) > FORMAT) {
    return "A newer edition of this site has saved work here, so this page leaves it alone. Load the page again.";
  }
  try {
    if (record) localStorage.setItem(PREFIX + key, JSON.stringify({ format: FORMAT, ...record }));
    else localStorage.removeItem(PREFIX + key);
    return "";
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    return isFull ? "This browser's storage is full." : "This browser does not let the site store anything.";
  }
}

function notify(): void {
  for (const changed of watchers) changed();
}

addEventListener("storage", notify);
// A page that comes back from the history has missed the events.
addEventListener("pageshow", (event) => event.persisted && notify());
