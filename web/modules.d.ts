// What the bundler lets us import besides TypeScript.

declare module "*.css";

declare module "*.c" {
  const text: string;
  export default text;
}

declare module "*.ll" {
  const text: string;
  export default text;
}

/** The Go toolchain's support script, which defines the global `Go`. */
declare module "go:wasm_exec";

/** The folder of the site that holds this release. Known to the files that are outside it. */
declare const RELEASE: string;
