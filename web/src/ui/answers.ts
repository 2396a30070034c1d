// The reader's answers: the book's, or on an assignment's page that assignment's.

import { keysFrom, read, write } from "./storage";

export interface Answer {
  source: string;
  /** The text that last passed. */
  passed: string | null;
}

export const ASSIGNMENT = document.querySelector<HTMLElement>("[data-answers]")?.dataset.answers ?? "";
const START = `answer:${encodeURIComponent(ASSIGNMENT)}:`;

export function readAnswer(id: string): Answer | undefined {
  const record = read(START + id);
  if (typeof record?.source !== "string") return undefined;
  return { source: record.source, passed: typeof record.passed === "string" ? record.passed : null };
}

export function writeAnswer(id: string, answer: Answer | undefined): string {
  return write(START + id, answer && { ...answer });
}

export function allAnswers(): Map<string, Answer> {
  const ids = keysFrom(START).map((key) => key.slice(START.length));
  return new Map(ids.flatMap((id) => [readAnswer(id) ?? []].flat().map((answer) => [id, answer] as const)));
}

export function hasPassed(id: string): boolean {
  return typeof readAnswer(id)?.passed === "string";
}
