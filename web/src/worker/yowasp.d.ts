// The package's own loader always fetches 30 MB of headers and libraries. The build exports what lies under it.
declare module "yowasp-clang-parts" {
  import type { RunOptions, Tree } from "@yowasp/clang";

  export { Exit } from "@yowasp/clang";

  interface Resources {
    totalSize: number;
    modules(): Record<string, WebAssembly.Module>;
    filesystem(): Tree;
  }

  export const instantiate: unknown;

  export class Application {
    constructor(resources: Resources, instantiate: unknown, argv0: string);
    run(args: null, files: Tree, options: RunOptions): Promise<undefined>;
    run(args: string[], files: Tree, options: RunOptions & { synchronously: true }): Tree;
  }
}
