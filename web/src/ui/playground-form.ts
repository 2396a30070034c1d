// The playground's launch: which kernel, its shape, and a row for each argument.

import { button, element } from "./dom";
import { LaunchFields } from "./launch-fields";
import type { Argument, Fields, Form } from "./replies";

const KINDS: Record<string, Argument["kind"]> = { value: "scalar", length: "array", fill: "constant" };

export class PlaygroundForm {
  readonly root = element("div", { class: "live-form", role: "group", "aria-label": "Launch" });
  readonly fields: LaunchFields;
  kernel = "";
  /** Every field of the last run, whether chosen or filled in. */
  filled: Fields = {};
  private readonly handBack: HTMLButtonElement;

  /** `fills` has the label of each way to fill an array. */
  constructor(
    private readonly fills: Record<string, string>,
    private readonly run: () => void,
    private readonly edited: () => void,
  ) {
    this.fields = new LaunchFields(run, () => {
      this.handBack.hidden = false;
      edited();
    });
    this.handBack = button("Fill in for me", () => this.startAfresh(this.kernel), "live-link");
  }

  /** Before a link's kernel is compiled, its fields alone say what the arguments are. */
  showUncompiled(kernel: string, chosen: Fields): void {
    const found = new Map<string, Argument>();
    for (const [prefix = "", name] of Object.keys(chosen).map((field) => field.split(":"))) {
      const kind = KINDS[prefix];
      if (name && kind && (kind !== "constant" || !found.has(name))) found.set(name, { name, kind, declaration: "" });
    }
    this.show({ kernel, arguments: [...found.values()], chosen, fields: {} });
  }

  show({ kernel = "", kernels = [], arguments: given = [], fields = {}, chosen = {}, elements = {} }: Form): void {
    const focused = document.activeElement?.getAttribute("aria-label");
    const hadFocus = this.root.contains(document.activeElement);
    [this.kernel, this.filled] = [kernel, fields];
    this.fields.show(fields, chosen);
    this.handBack.hidden = !Object.keys(chosen).length;
    const rows = given.map((argument) => this.row(argument, elements[`length:${argument.name}`]));
    const titles = ["Argument", "Length or value", "Contents"].map((title) => element("small", {}, title));
    const headings = element("div", { class: "live-argument", "aria-hidden": "true" }, ...titles);
    const promise = element("p", { class: "live-quiet" }, "Run fills in the rest from the kernel's signature.");
    this.root.replaceChildren(
      element("div", { class: "live-form-head" }, element("span", {}, "Launch"), this.handBack),
      ...this.kernelChoice(kernels),
      this.fields.shape("shared" in fields || "shared" in chosen),
      ...(rows.length
        ? [
            element(
              "div",
              { class: "live-arguments" },
              ...(given.some(({ kind }) => kind === "array") ? [headings] : []),
              ...rows,
            ),
          ]
        : []),
      ...(Object.keys(fields).length ? [] : [promise]),
    );
    if (!hadFocus) return;
    const again = focused && this.root.querySelector<HTMLElement>(`[aria-label="${CSS.escape(focused)}"]`);
    (again || this.root.querySelector("input"))?.focus();
  }

  private startAfresh(kernel: string): void {
    this.kernel = kernel;
    this.fields.chosen = {};
    this.edited();
    this.run();
  }

  private kernelChoice(kernels: string[]): HTMLElement[] {
    const menu = element("select", { class: "live-input", "aria-label": "Kernel" });
    menu.append(...kernels.map((name) => new Option(name, name, false, name === this.kernel)));
    menu.addEventListener("change", () => this.startAfresh(menu.value));
    const instance = element("input", { class: "live-input", "aria-label": "Template arguments", spellcheck: "false" });
    const [, name, templateArguments] = /^([^<]*)<(.*)>$/s.exec(this.kernel) ?? [];
    instance.value = templateArguments ?? "";
    instance.addEventListener("input", () => {
      this.kernel = `${name}<${instance.value}>`;
      this.edited();
    });
    instance.addEventListener("keydown", ({ key }) => key === "Enter" && this.run());
    const labelled = (label: string, control: HTMLElement) =>
      element("div", { class: "live-extent live-wide" }, element("span", { class: "live-label" }, label), control);
    return [
      ...(kernels.length > 1 ? [labelled("Kernel", menu)] : []),
      ...(name ? [labelled("Template", instance)] : []),
    ];
  }

  private row({ name, kind, declaration }: Argument, elements: number | undefined): HTMLElement {
    const about =
      elements === undefined ? declaration : declaration.replace(/\s*\*.*$/, `[${elements.toLocaleString("en")}]`);
    const label = element(
      "div",
      { class: "live-argument-name" },
      element("code", {}, name),
      element("small", {}, about),
    );
    const length = kind === "array" ? [this.fields.input(`length:${name}`, `Length of ${name}`)] : [];
    const controls = kind === "scalar" ? [this.fields.input(`value:${name}`, `Value of ${name}`)] : this.fill(name);
    return element("div", { class: "live-argument" }, label, ...length, ...controls);
  }

  private fill(name: string): HTMLElement[] {
    const field = `fill:${name}`;
    const numbers = this.fields.input(field, `Numbers in ${name}, repeated to its end`);
    const menu = element("select", { class: "live-input", "aria-label": `Contents of ${name}` });
    const text = this.fields.text(field);
    menu.append(...Object.entries(this.fills).map(([key, label]) => new Option(label, key)), new Option("My own…", ""));
    numbers.hidden = !text || Object.hasOwn(this.fills, text);
    menu.value = numbers.hidden ? text || "count" : "";
    menu.classList.toggle("live-chosen", field in this.fields.chosen);
    numbers.classList.add("live-numbers");
    menu.addEventListener("change", () => {
      numbers.hidden = Boolean(menu.value);
      numbers.value = menu.value || "1, 2, 3";
      menu.classList.add("live-chosen");
      this.fields.choose(field, numbers.value);
    });
    return [menu, numbers];
  }
}
