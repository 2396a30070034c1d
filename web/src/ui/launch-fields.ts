// The inputs of a launch. Each shows what was filled in for it, until the reader chooses otherwise.

import { element } from "./dom";
import type { Fields } from "./replies";

export class LaunchFields {
  /** What the reader has set. Emptying an input hands it back. */
  chosen: Fields = {};
  private filled: Fields = {};
  private readonly inputs = new Map<string, HTMLInputElement>();

  constructor(
    private readonly run: () => void,
    private readonly edited: () => void = () => undefined,
  ) {}

  show(filled: Fields, chosen: Fields): void {
    [this.filled, this.chosen] = [filled, { ...chosen }];
    for (const [field, input] of this.inputs) this.refresh(field, input);
    this.flag(undefined);
  }

  text(field: string): string {
    return this.chosen[field] ?? this.filled[field] ?? "";
  }

  choose(field: string, text: string): void {
    if (text.trim()) this.chosen[field] = text;
    else delete this.chosen[field];
    this.edited();
  }

  flag(faulty: string | undefined): void {
    for (const [field, input] of this.inputs) input.setAttribute("aria-invalid", String(field === faulty));
  }

  /** A field keeps its one input, so that a run does not take the cursor out of it. */
  input(field: string, label: string, mode = "text"): HTMLInputElement {
    const input = this.inputs.get(field) ?? this.makeInput(field, mode);
    input.setAttribute("aria-label", label);
    return input;
  }

  shape(withShared: boolean): HTMLElement {
    const group = (name: string, ...parts: (Node | string)[]) =>
      element("div", { class: "live-extent" }, element("span", { class: "live-label" }, name), ...parts);
    const axes = (name: string, counted: string) =>
      [..."xyz"]
        .flatMap((axis) => ["×", this.input(`${name}.${axis}`, `${name} ${axis}, in ${counted}`, "numeric")])
        .slice(1);
    return element(
      "div",
      { class: "live-shape" },
      group("Grid", ...axes("grid", "blocks")),
      group("Block", ...axes("block", "threads")),
      ...(withShared
        ? [group("Shared", this.input("shared", "Dynamic shared memory, in bytes", "numeric"), "bytes")]
        : []),
    );
  }

  private makeInput(field: string, inputmode: string): HTMLInputElement {
    const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false", enterkeyhint: "go" };
    const input = element("input", { class: "live-input", inputmode, "data-field": field, ...plain });
    input.addEventListener("input", () => {
      this.choose(field, input.value);
      input.classList.toggle("live-chosen", field in this.chosen);
    });
    input.addEventListener("keydown", ({ key }) => key === "Enter" && this.run());
    this.inputs.set(field, input);
    this.refresh(field, input);
    return input;
  }

  private refresh(field: string, input: HTMLInputElement): void {
    if (input.value !== this.text(field)) input.value = this.text(field);
    input.classList.toggle("live-chosen", field in this.chosen);
  }
}
