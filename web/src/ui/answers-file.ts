// The file that Export writes, and that Import and `warplab grade` read.

import { type Answer, ASSIGNMENT } from "./answers";
import { isRecord } from "./storage";

const FORMAT = 1;
const KIND = "warplab-answers";
const MOST_BYTES = 10_000_000;
const LONGEST_SOURCE = 200_000;

export interface Student {
  name: string;
  id: string;
}

export function answersFile(student: Student, answers: Map<string, Answer>): File {
  const contents = {
    format: FORMAT,
    kind: KIND,
    assignment: ASSIGNMENT,
    exported: new Date().toISOString(),
    student,
    answers: Object.fromEntries(answers),
  };
  const stem = student.name.replace(/[^\p{L}\p{M}\p{N}' -]+/gu, " ").trim() || "answers";
  return new File([JSON.stringify(contents, null, 2) + "\n"], `${stem}.warplab.json`, { type: "application/json" });
}

/** Throws an Error that is worded for the reader. */
export async function readAnswersFile(file: File): Promise<Map<string, Answer>> {
  const foreign = new Error(`${file.name} is not a whole file of answers. Choose one that Export wrote.`);
  if (file.size > MOST_BYTES) throw foreign;
  const contents: unknown = await new Response(file).json().catch(() => undefined);
  if (!isRecord(contents) || contents.kind !== KIND) throw foreign;
  if (Number(contents.format) > FORMAT) {
    throw new Error(`${file.name} comes from a newer edition of the book. Import it there.`);
  }
  if (contents.format !== FORMAT || !isRecord(contents.answers)) throw foreign;
  const answers = new Map<string, Answer>();
  for (const [id, answer] of Object.entries(contents.answers)) {
    if (!isRecord(answer) || !isSource(answer.source)) throw foreign;
    answers.set(id, { source: plain(answer.source), passed: isSource(answer.passed) ? plain(answer.passed) : null });
  }
  return answers;
}

function isSource(value: unknown): value is string {
  return typeof value === "string" && value.length <= LONGEST_SOURCE;
}

/** As the editor would hold it. */
function plain(source: string): string {
  return source.replace(/\r\n?/g, "\n");
}
