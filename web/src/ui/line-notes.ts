// In the editor: each finding under its line, and each line's counters beside it.

import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { element } from "./dom";
import type { Annotations, Finding } from "./replies";

export function findingElement({ severity, kind, message }: Finding): HTMLElement {
  const name = element("strong", {}, `${severity === "error" ? "Error" : "Warning"} (${kind}):`);
  return element("div", { class: `live-finding live-${severity}` }, name, ` ${message}`);
}

class FindingWidget extends WidgetType {
  constructor(private readonly finding: Finding) {
    super();
  }

  override toDOM(): HTMLElement {
    return findingElement(this.finding);
  }
}

export const setNotes = StateEffect.define<Annotations | undefined>();

export const lineNotes = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(notes, transaction) {
    const set = transaction.effects.find((effect) => effect.is(setNotes));
    return set ? decorations(transaction.state, set.value) : notes.map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function hasLine(state: EditorState, line: number | null): line is number {
  return line !== null && line >= 1 && line <= state.doc.lines;
}

function decorations(state: EditorState, annotations?: Annotations): DecorationSet {
  const { findings = [], counts = [] } = annotations ?? {};
  const flagged = findings.flatMap((finding) => {
    if (!hasLine(state, finding.line)) return [];
    const { from, to } = state.doc.line(finding.line);
    return [
      Decoration.line({ class: `live-flagged live-${finding.severity}` }).range(from),
      Decoration.widget({ widget: new FindingWidget(finding), block: true, side: 1 }).range(to),
    ];
  });
  const counted = [...new Set(counts.map(({ line }) => line))].flatMap((line) => {
    if (!hasLine(state, line)) return [];
    const here = counts.filter((count) => count.line === line);
    // A style sheet writes them, so that they are never part of the text.
    const attributes = { "data-counts": here.map(({ text }) => text).join(";\n") };
    const style = here.some(({ costly }) => costly) ? "live-costly" : "";
    return [Decoration.line({ attributes, class: style }).range(state.doc.line(line).from)];
  });
  return Decoration.set([...flagged, ...counted], true);
}
