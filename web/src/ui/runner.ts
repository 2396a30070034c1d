// The buttons that start and stop a run, its progress bar and its status.

import { type Progress, run } from "../engine";
import { button, element } from "./dom";
import type { Refusal } from "./replies";
import { Status } from "./status";

export type Ask = <Reply>(request: object) => Promise<Reply | Refusal>;

const SHORTCUT = /Mac|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export class Runner {
  readonly root: HTMLElement;
  readonly status = new Status();
  private readonly startButton: HTMLButtonElement;
  private readonly stopButton = button("Stop", () => this.stop());
  private readonly bar = element("progress", { "aria-label": "Progress" });
  private readonly amount = element("span");
  private readonly progress = element("div", { class: "live-progress", hidden: "" }, this.bar, this.amount);
  private current?: AbortController;
  private isWantedAgain = false;

  /** `job` reads the reader's text when it is called. `changed` hears when a run begins and ends. */
  constructor(
    label: string,
    private readonly job: (ask: Ask) => Promise<void>,
    others: HTMLElement[],
    private readonly changed: () => void = () => undefined,
  ) {
    this.startButton = button(label, () => this.start(), "live-button live-primary");
    this.stopButton.disabled = true;
    const keys = element(
      "span",
      { class: "live-keys" },
      `${SHORTCUT}+Enter runs it. Esc, then Tab, leaves the editor.`,
    );
    const actions = element("div", { class: "live-actions" }, this.startButton, this.stopButton, ...others, keys);
    this.root = element("div", { class: "live-runner" }, actions, this.status.root, this.progress);
  }

  get isRunning(): boolean {
    return this.current !== undefined;
  }

  /** During a run this asks for one more, so that the newest text is always the one that is judged last. */
  start(): void {
    this.isWantedAgain = true;
    if (!this.current) void this.work();
  }

  stop(): void {
    if (!this.current) return;
    this.current.abort();
    this.setRunning(undefined);
    this.status.say("Stopped. Your code is as you left it.");
  }

  private async work(): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    const onProgress = (progress: Progress) => signal.aborted || this.show(progress);
    const ask = (async (request: object) => run(request, { onProgress, signal })) as Ask;
    this.setRunning(controller);
    try {
      while (this.isWantedAgain && !signal.aborted) {
        this.isWantedAgain = false;
        this.show({ label: "Running" });
        await this.job(ask);
      }
    } catch (error) {
      if (!signal.aborted) this.status.say((error as Error).message, "bad");
    }
    if (!signal.aborted) this.setRunning(undefined);
  }

  private setRunning(controller: AbortController | undefined): void {
    this.current = controller;
    if (document.activeElement === this.stopButton) this.startButton.focus();
    this.stopButton.disabled = this.progress.hidden = !controller;
    this.changed();
  }

  private show({ label, loadedBytes = 0, totalBytes }: Progress): void {
    this.status.say(`${label}…`);
    if (totalBytes) this.bar.value = loadedBytes / totalBytes;
    else this.bar.removeAttribute("value");
    this.amount.textContent = totalBytes ? `${megabytes(loadedBytes)} of ${megabytes(totalBytes)} MB` : "";
  }
}

function megabytes(bytes: number): string {
  return (bytes / 1e6).toFixed(1);
}
