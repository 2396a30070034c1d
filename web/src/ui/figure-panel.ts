// The editor over a figure. Over an explorer it stays while the controls move, and each setting runs the reader's code.

import { all, button, element, fetchFromSite, showOutput } from "./dom";
import { Editor } from "./editor";
import { LaunchFields } from "./launch-fields";
import type { Annotations, Redrawn } from "./replies";
import { type Ask, Runner } from "./runner";
import { Status } from "./status";
import { read, write } from "./storage";

/** What figures/launch_file.py stored. The rest of it is Python's business. */
interface Launch extends Annotations {
  source: string;
  digest: string;
  name: string;
  line: number | null;
  options: string[];
  grid: number[];
  block: number[];
  shared: number;
  arguments: { label: string }[];
}

/** A launch, and the figures that show it. */
interface Shown {
  launch: Launch;
  figures: HTMLElement[];
}

export class FigurePanel {
  readonly root = element("div", {
    class: "live live-panel",
    role: "group",
    "aria-label": "Kernel editor",
    hidden: "",
  });
  private readonly fields = new LaunchFields(() => this.runner.start());
  private readonly runner: Runner = new Runner("Run", (ask) => this.redraw(ask), [button("Reset", () => this.reset())]);
  private readonly editor = new Editor({
    label: "The kernel's source",
    source: "",
    run: () => this.runner.start(),
    edited: () => this.saveDraft(),
  });
  private readonly launchRow = element("div", { class: "live-launch" });
  private readonly workings = element("div", {}, this.editor.root, this.launchRow, this.runner.root);
  private readonly notice = new Status();
  private readonly booksPictures = new Map<HTMLElement, Node[]>();
  private shown: Shown[] = [];
  private loadedDigest = "";
  private hasRun = false;

  constructor(
    private readonly host: HTMLElement,
    private readonly number: number,
  ) {
    this.root.append(this.workings, this.notice.root);
    const frame = host.querySelector(':scope > [data-part="frame"]');
    if (frame) new MutationObserver(() => this.isOpen && void this.follow()).observe(frame, { childList: true });
  }

  get isOpen(): boolean {
    return !this.root.hidden;
  }

  async open(): Promise<void> {
    this.workings.hidden = true;
    this.root.hidden = false;
    await this.follow();
    // On a touch screen the keyboard would cover the figure.
    if (matchMedia("(pointer: fine)").matches) this.editor.focus();
  }

  /** The text around the figure speaks of the book's version, so that comes back. The reader's is kept. */
  close(): void {
    this.runner.stop();
    this.root.hidden = true;
    this.hasRun = false;
    this.host.classList.remove("live-editing");
    this.restorePictures();
  }

  private figures(): HTMLElement[] {
    return this.host.matches("[data-traced]") ? [this.host] : all("[data-traced]", this.host);
  }

  /** Loads the launch of the figure that is now on show. */
  private async follow(): Promise<void> {
    const figures = this.figures();
    const names = [...new Set(figures.flatMap(({ dataset }) => dataset.launch ?? []))];
    const fetched = Promise.all(names.map((name) => fetchFromSite<Launch>(`_static/launches/${name}.json`)));
    const launches = await fetched.catch(() => undefined);
    if (!this.isOpen || figures[0] !== this.figures()[0]) return;
    this.restorePictures();
    this.notice.clear();
    const first = launches?.[0];
    this.shown = (launches ?? [])
      .map((launch, index) => ({ launch, figures: figures.filter(({ dataset }) => dataset.launch === names[index]) }))
      .filter(({ launch }) => launch.source === first?.source);
    this.host.classList.toggle("live-editing", Boolean(first));
    // Taking the editor away while a control is held would pull the control from under the hand.
    if (first) this.workings.hidden = false;
    if (first) this.present(first);
    else if (!launches)
      this.notice.say("This figure's launch could not be fetched. Check your connection, and try again.", "bad");
    else this.explain(figures[0]?.dataset.obstacle);
  }

  private present(launch: Launch): void {
    if (launch.digest !== this.loadedDigest) {
      const draft = read(this.draftKey(launch))?.source;
      this.editor.load(typeof draft === "string" ? draft : trimmed(launch));
      this.loadedDigest = launch.digest;
      this.editor.reveal(launch.line);
    }
    this.showLaunch(launch);
    if (this.editor.source === trimmed(launch)) {
      this.editor.annotate(launch);
      if (!this.runner.isRunning) this.runner.status.clear();
    } else if (this.hasRun) {
      this.runner.start();
    } else {
      this.runner.status.say("This is your edit, and the picture is still the book's. Run draws yours.");
    }
  }

  private showLaunch({ name, options, grid, block, shared, arguments: given }: Launch): void {
    const shape = Object.entries({ grid, block }).flatMap(([name, lengths]) =>
      lengths.map((length, axis) => [`${name}.${"xyz"[axis]}`, String(length)] as const),
    );
    this.fields.show({ ...Object.fromEntries(shape), shared: String(shared) }, {});
    const labels = given.map(({ label }) => label).join(", ");
    const call = element("code", {}, `${name}(${labels})`);
    const flags = options.length ? [", compiled with ", element("code", {}, options.join(" "))] : [];
    const note = element("p", { class: "live-quiet" }, "The arguments stay the book's: ", call, ...flags);
    this.launchRow.replaceChildren(this.fields.shape(true), note);
  }

  private explain(obstacle: string | undefined): void {
    if (!obstacle) return this.notice.say("This setting shows no traced launch. Move a control to one that does.");
    this.notice.say(`${obstacle} You can edit it in the chapter's notebook.`);
    this.notice.offerNotebook();
  }

  private async redraw(ask: Ask): Promise<void> {
    const { shown, editor, fields, runner } = this;
    const { source } = editor;
    const replies: Redrawn[] = [];
    this.hasRun = true;
    fields.flag(undefined);
    for (const { launch, figures } of shown) {
      const wanted = figures.map(({ dataset }) => ({
        figure: dataset.traced,
        options: JSON.parse(dataset.options ?? "{}") as unknown,
      }));
      for (const figure of figures) figure.classList.add("live-stale");
      const reply = await ask<Redrawn>({ action: "redraw", launch, source, fields: fields.chosen, figures: wanted });
      if (shown !== this.shown) return runner.status.clear();
      if ("error" in reply) {
        fields.flag(reply.field);
        throw new Error(reply.error);
      }
      replies.push(reply);
      figures.forEach((figure, index) => this.replacePicture(figure, reply.pictures?.[index]));
    }
    const telling = replies.find(({ findings }) => findings.length) ?? replies[0];
    if (!telling) return runner.status.clear();
    editor.annotate(source === editor.source ? telling : undefined);
    runner.status.report(telling, telling.pictures ? "The figure shows your version." : "It did not run.");
  }

  private replacePicture(figure: HTMLElement, html: string | undefined): void {
    if (html === undefined) return;
    if (!this.booksPictures.has(figure)) this.booksPictures.set(figure, [...figure.childNodes]);
    this.host.classList.add("live-redrawn");
    showOutput(figure, html);
  }

  private restorePictures(): void {
    for (const [figure, nodes] of this.booksPictures) figure.replaceChildren(...nodes);
    for (const figure of this.figures()) figure.classList.remove("live-stale");
    this.booksPictures.clear();
    this.host.classList.remove("live-redrawn");
  }

  private reset(): void {
    const launch = this.shown[0]?.launch;
    if (!launch) return;
    const before = this.editor.source;
    this.runner.stop();
    this.hasRun = false;
    this.restorePictures();
    this.editor.source = trimmed(launch);
    this.present(launch);
    this.runner.status.say("This is the book's version again.");
    if (before === this.editor.source) return;
    this.runner.status.offer("Undo", () => {
      this.editor.source = before;
      this.editor.focus();
      this.present(launch);
    });
  }

  private draftKey({ digest }: { digest: string }): string {
    return `figure:${digest}:${this.number}`;
  }

  private saveDraft(): void {
    const { source } = this.editor;
    const isBooks = this.shown.some(({ launch }) => trimmed(launch) === source);
    const problem = write(this.draftKey({ digest: this.loadedDigest }), isBooks ? undefined : { source });
    if (problem) this.notice.say(`Not saved. ${problem} Your edit lasts until you leave this page.`, "caution");
  }
}

/** Blank lines at the start stay, since the book's text counts them. */
function trimmed({ source }: Launch): string {
  return source.trimEnd();
}
