// What the bundler lets us import besides TypeScript.

declare module "*.css";

declare module "*.ll" {
  const text: string;
  export default text;
}

/** The Go toolchain's support script, which defines the global `Go`. */
declare module "go:wasm_exec";
