// Elements are built from text nodes, so that nothing a reader typed, or was sent, can become markup.

/** The bundle lies in _static/live/. */
export const SITE = new URL("../../", import.meta.url);

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(label: string, act: () => void, style = "live-button"): HTMLButtonElement {
  const made = element("button", { type: "button", class: style }, label);
  made.addEventListener("click", act);
  return made;
}

export function all(selector: string, within: ParentNode = document): HTMLElement[] {
  return [...within.querySelectorAll<HTMLElement>(selector)];
}

/** The one door for HTML: what Warplab's Python wrote, with the scripts that make its figures interactive. */
export function showOutput(place: HTMLElement, html: string): void {
  // A figure draws itself a moment later. Until then, keep the page below from jumping.
  place.style.minHeight = `${place.offsetHeight}px`;
  place.replaceChildren(document.createRange().createContextualFragment(html));
  place.classList.remove("live-stale");
  setTimeout(() => (place.style.minHeight = ""), 150);
}

/** The site turns the page on an arrow key, and opens its search on a slash. */
export function keepKeys(within: HTMLElement): void {
  within.addEventListener("keydown", (event) => event.stopPropagation());
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export async function fetchFromSite<Contents>(path: string): Promise<Contents> {
  const response = await fetch(new URL(path, SITE));
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return (await response.json()) as Contents;
}
