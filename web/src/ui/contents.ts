// Ticks in the contents: a count beside each chapter, and a mark beside each exercise of this page.

import { hasPassed } from "./answers";
import { all, element, SITE } from "./dom";
import { watch } from "./storage";

/** The ids of each chapter's exercises, by its path in the site. */
export function exercisesByPage(): Record<string, string[]> {
  return JSON.parse(document.querySelector("script[data-contents]")?.textContent ?? "{}") as Record<string, string[]>;
}

export function showTicks(): void {
  const byPath = new Map(Object.entries(exercisesByPage()).map(([page, ids]) => [new URL(page, SITE).pathname, ids]));
  const links = all(".bd-docs-nav a, .wl-cards a") as HTMLAnchorElement[];
  // A host may serve a page without its ending.
  const chapters = links.map((link) => ticksOn(link, byPath.get(link.pathname) ?? byPath.get(`${link.pathname}.html`)));
  const headings = all("[data-exercise]").flatMap((exercise) =>
    all(`.bd-sidebar-secondary a[href="#${CSS.escape(exercise.closest("section")?.id ?? "")}"]`).map((link) =>
      ticksOn(link, [exercise.dataset.exercise ?? ""]),
    ),
  );
  const update = () => [...chapters, ...headings].forEach((each) => each());
  update();
  watch(update);
}

function ticksOn(link: HTMLElement, ids: string[] = []): () => void {
  const badge = element("span", { class: "live-ticks", role: "img" });
  return () => {
    const passed = ids.filter(hasPassed).length;
    if (!passed) return badge.remove();
    badge.textContent = ids.length === 1 ? "✓" : `✓ ${passed}/${ids.length}`;
    badge.setAttribute("aria-label", ids.length === 1 ? "passed" : `${passed} of ${ids.length} exercises passed`);
    badge.classList.toggle("live-all", passed === ids.length);
    link.prepend(badge);
  };
}
