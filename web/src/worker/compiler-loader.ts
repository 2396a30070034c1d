// A short-lived worker that makes clang ready on one core, while Python starts on another.

import { compileClang, startClang } from "./clang";
import { openPiece } from "./download";
import { reportFailure } from "./failures";
import { tellPage } from "./messages";

async function load(): Promise<void> {
  const modules = await compileClang(openPiece);
  tellPage({ type: "compiler", modules });
  // A browser compiles each WebAssembly function at its first call, and workers share the result.
  const runClang = await startClang(modules);
  const target = ["-triple", "nvptx64-nvidia-cuda", "-fcuda-is-device", "-target-cpu", "sm_75", "-x", "cuda"];
  const source = `template <class T> __attribute__((device)) T twice(T x) { return x + x; }
    __attribute__((global)) void sum(float *a, int n) { for (int i = 1; i < n; i++) a[0] += twice(a[i]); }`;
  const options = ["-O3", "-debug-info-kind=limited", "-emit-llvm", "-o", "-"];
  runClang(["clang", "-cc1", ...target, ...options, "warm-up.cu"], { "warm-up.cu": source });
  self.close();
}

load().catch((error: unknown) => reportFailure(error, "starting"));
