// "Edit this kernel", over each traced figure and each explorer that has some.

import { all, button, element } from "./dom";
import type { FigurePanel } from "./figure-panel";
import { Status } from "./status";

const LABEL = "Edit this kernel";

export function offerEditing(): void {
  const hosts = all("[data-traced], [data-traced-frames]").filter(
    (each) => !each.parentElement?.closest(".wl-explorer"),
  );
  hosts.forEach((host, number) => {
    const status = new Status();
    let panel: FigurePanel | undefined;

    async function toggle(): Promise<void> {
      status.clear();
      try {
        const { FigurePanel } = await import("./figure-panel");
        panel ??= new FigurePanel(host, number);
        bar.after(panel.root);
      } catch {
        return status.say("The editor could not be fetched. Check your connection, and load the page again.", "bad");
      }
      const opening = !panel.isOpen;
      opener.textContent = opening ? "Close the editor" : LABEL;
      opener.setAttribute("aria-expanded", String(opening));
      if (opening) await panel.open();
      else panel.close();
    }

    const opener = button(LABEL, () => void toggle(), "live-button live-opener");
    opener.setAttribute("aria-expanded", "false");
    const bar = element("div", { class: "live live-offer" }, status.root, opener);
    host.before(bar);
  });
}
