// A row of tabs over one panel. The arrow keys move along it, and Enter or Space chooses.

import { button, element, keepKeys } from "./dom";

export class Tabs {
  readonly list = element("div", { class: "live-tabs", role: "tablist", "aria-label": "Views of the launch" });
  readonly panel = element("div", { role: "tabpanel", id: "live-view", "aria-label": "View" });
  private readonly tabs = new Map<string, HTMLButtonElement>();

  constructor(labels: Record<string, string>, choose: (name: string) => void) {
    for (const [name, label] of Object.entries(labels)) {
      const tab = button(label, () => choose(name), "live-tab");
      tab.setAttribute("role", "tab");
      tab.setAttribute("aria-controls", this.panel.id);
      this.tabs.set(name, tab);
    }
    const tabs = [...this.tabs.values()];
    this.list.append(...tabs);
    this.list.addEventListener("keydown", (event) => {
      const at = tabs.indexOf(event.target as HTMLButtonElement);
      const to = { ArrowLeft: at - 1, ArrowRight: (at + 1) % tabs.length, Home: 0, End: -1 }[event.key];
      if (to === undefined) return;
      event.preventDefault();
      tabs.at(to)?.focus();
    });
    keepKeys(this.list);
    this.select("");
  }

  has(name: string): boolean {
    return this.tabs.has(name);
  }

  select(chosen: string): void {
    const reachable = this.tabs.get(chosen) ?? this.list.firstElementChild;
    for (const [name, tab] of this.tabs) {
      tab.setAttribute("aria-selected", String(name === chosen));
      tab.tabIndex = tab === reachable ? 0 : -1;
    }
    this.panel.setAttribute("aria-label", this.tabs.get(chosen)?.textContent ?? "View");
  }
}
