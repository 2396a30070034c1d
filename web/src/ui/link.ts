// A playground's kernel and launch in an address's fragment, which no server sees.
// Format 1 is `#v1=`, then JSON, deflated, in URL-safe base64.

import type { Fields } from "./replies";
import { isRecord } from "./storage";

export interface Experiment {
  source: string;
  kernel: string;
  view: string;
  fields: Fields;
}

const FORMAT = 1;
const MOST_BYTES = 500_000;
const MOST_FIELDS = 200;
const FIELD = /^(?:(?:grid|block)\.[xyz]|shared|(?:value|length|fill):[\p{L}\p{N}_$]{1,100})$/u;

export async function toFragment(experiment: Experiment): Promise<string> {
  const deflated = new Blob([JSON.stringify(experiment)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v${FORMAT}=${text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export function isLink(fragment: string): boolean {
  return /^#v\d+=/.test(fragment);
}

/** Throws an Error that is worded for the reader. */
export async function fromFragment(fragment: string): Promise<Experiment> {
  // A full stop or a bracket may have come along from the sentence that the link stood in.
  const [, format, text = ""] = /^#v(\d+)=([\w-]*)/.exec(fragment) ?? [];
  if (Number(format) > FORMAT) throw new Error("This link was made by a newer edition of the book. Open it there.");
  const experiment = asExperiment(await inflate(text).catch(() => undefined));
  if (!experiment)
    throw new Error("This link is cut short, damaged or too large. Ask for it again, and copy all of it.");
  return experiment;
}

/** Only text, and only so much of it. Python parses the numbers. */
export function asExperiment(value: unknown): Experiment | undefined {
  if (!isRecord(value)) return undefined;
  const { source, kernel = "", view = "", fields = {} } = value;
  if (!isText(source, 200_000) || !isText(kernel, 200) || !isText(view, 40) || !isRecord(fields)) return undefined;
  const entries = Object.entries(fields);
  const isField = (entry: [string, unknown]): entry is [string, string] =>
    FIELD.test(entry[0]) && isText(entry[1], 20_000);
  if (entries.length > MOST_FIELDS || !entries.every(isField)) return undefined;
  return { source, kernel, view, fields: Object.fromEntries(entries) };
}

function isText(value: unknown, longest: number): value is string {
  return typeof value === "string" && value.length <= longest;
}

async function inflate(text: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      if ((size += chunk.length) > MOST_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded),
  ).json();
}
