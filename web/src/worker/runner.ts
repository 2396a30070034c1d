// The worker that answers requests, one at a time. A request is only ever an argument of `handle`.

import { type ClangModules, startClang } from "./clang";
import { openPiece } from "./download";
import { reportFailure } from "./failures";
import { tellPage, type ToRunner } from "./messages";
import { type GiveAddress, startPython } from "./python";

const blobAddress: GiveAddress = (name, contents) => {
  const type = name.endsWith(".wasm") ? "application/wasm" : name.endsWith(".mjs") ? "text/javascript" : "";
  const address = URL.createObjectURL(new Blob([contents], { type }));
  // A fragment is no part of what is fetched, and Pyodide wants this one address to end in the file's name.
  return name.endsWith(".wasm") ? `${address}#/${name}` : address;
};

function listen<T extends ToRunner["type"]>(type: T, act: (message: Extract<ToRunner, { type: T }>) => void): void {
  self.addEventListener("message", ({ data }: MessageEvent<ToRunner>) => {
    if (data.type === type) act(data as Extract<ToRunner, { type: T }>);
  });
}

async function start(): Promise<void> {
  const compiler = new Promise<ClangModules>((resolve) => listen("compiler", ({ modules }) => resolve(modules)));
  const python = await startPython(openPiece, blobAddress);
  const handle = python.importHandler();
  python.connect(await startClang(await compiler));
  listen("request", ({ request }) => {
    try {
      tellPage({ type: "reply", reply: handle(request) });
    } catch (error) {
      reportFailure(error, "running");
    }
  });
  tellPage({ type: "ready" });
}

// Pyodide only logs a failure to instantiate, and then waits for ever.
const instantiateStreaming = WebAssembly.instantiateStreaming.bind(WebAssembly);
WebAssembly.instantiateStreaming = (...args) =>
  instantiateStreaming(...args).catch((error: unknown) => {
    reportFailure(error, "starting");
    throw error;
  });

start().catch((error: unknown) => reportFailure(error, "starting"));
