// The life of one worker, from its download to its end. Static hosts allow no shared memory, so to stop is to end it.

import { COMPILER_PIECES, type PieceName } from "./pieces";
import type { ClangModules } from "./worker/clang";
import type { FromWorker, ToRunner } from "./worker/messages";

export interface Progress {
  label: string;
  loadedBytes?: number;
  totalBytes?: number;
}

export type OnProgress = (progress: Progress) => void;

const TOTAL_BYTES = Object.values(MANIFEST).reduce((sum, piece) => sum + piece.bytes, 0);
const STALL_MS = 30_000;

// Outlives the sessions, so that a restart has only Python to start.
let compiler: ClangModules | undefined;

export class Session {
  started = false;
  private failure?: Error;
  private waiting?: { resolve(reply: string): void; reject(error: Error): void };
  private onProgress?: OnProgress;
  private downloading = false;
  private stallTimer?: number;
  private readonly loadedBytes = new Map<PieceName, number>();
  private readonly workers: Worker[] = [];
  private readonly runner = this.startWorker(RUNNER_FILE);

  constructor() {
    if (compiler) {
      for (const name of COMPILER_PIECES) this.loadedBytes.set(name, MANIFEST[name].bytes);
      this.tellRunner({ type: "compiler", modules: compiler });
    } else {
      this.startWorker(COMPILER_LOADER_FILE);
    }
  }

  get ended(): boolean {
    return this.failure !== undefined;
  }

  async ready(onProgress: OnProgress): Promise<void> {
    if (this.started || this.ended) return;
    this.onProgress = onProgress;
    this.showProgress();
    await this.nextReply();
  }

  ask(request: string): Promise<string> {
    this.tellRunner({ type: "request", request });
    return this.nextReply();
  }

  end(reason: Error): void {
    this.failure ??= reason;
    clearTimeout(this.stallTimer);
    for (const worker of this.workers) worker.terminate();
    this.waiting?.reject(this.failure);
  }

  private nextReply(): Promise<string> {
    if (this.failure) return Promise.reject(this.failure);
    return new Promise((resolve, reject) => (this.waiting = { resolve, reject }));
  }

  private tellRunner(message: ToRunner): void {
    this.runner.postMessage(message);
  }

  private startWorker(file: string): Worker {
    const worker = new Worker(new URL(file, import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.receive(data);
    worker.onerror = worker.onmessageerror = (event: Event) => {
      event.preventDefault();
      // A script that could not be fetched gives an event with no message.
      const message =
        event instanceof ErrorEvent
          ? `Warplab crashed (${event.message}). Your code is safe. Try again.`
          : "The compiler could not be downloaded. Check your connection and try again, or else reload the page.";
      this.end(new Error(message));
    };
    this.workers.push(worker);
    return worker;
  }

  private receive(message: FromWorker): void {
    if (this.ended) return;
    switch (message.type) {
      case "progress":
        this.downloading ||= !message.stored;
        this.loadedBytes.set(message.piece, message.loadedBytes);
        return this.showProgress();
      case "compiler":
        compiler = message.modules;
        return this.tellRunner(message);
      case "ready":
        this.started = true;
        clearTimeout(this.stallTimer);
        return this.waiting?.resolve("");
      case "reply":
        return this.waiting?.resolve(message.reply);
      case "failed":
        return this.end(new Error(message.message));
    }
  }

  private showProgress(): void {
    const loadedBytes = [...this.loadedBytes.values()].reduce((sum, bytes) => sum + bytes, 0);
    clearTimeout(this.stallTimer);
    if (loadedBytes < TOTAL_BYTES) {
      const stalled = () => this.end(new Error("The compiler's download has stalled. Check your connection, and try again."));
      this.stallTimer = window.setTimeout(stalled, STALL_MS);
    }
    if (this.downloading && loadedBytes < TOTAL_BYTES) {
      this.onProgress?.({ label: "Downloading clang and Python, only this once", loadedBytes, totalBytes: TOTAL_BYTES });
    } else {
      this.onProgress?.({ label: "Starting the compiler and the simulator" });
    }
  }
}
