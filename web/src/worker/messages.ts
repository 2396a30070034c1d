// What the page and its two workers say to each other.

import type { PieceName } from "../pieces";
import type { ClangModules } from "./clang";

export type ToRunner = { type: "compiler"; modules: ClangModules } | { type: "request"; request: string };

export type FromWorker =
  | { type: "progress"; piece: PieceName; loadedBytes: number; stored: boolean }
  | { type: "compiler"; modules: ClangModules }
  | { type: "ready" }
  | { type: "reply"; reply: string }
  | { type: "failed"; message: string };

export function tellPage(message: FromWorker): void {
  self.postMessage(message);
}
