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

/** Its published types lack filters and constants. */
declare module "lzma-native" {
  const lzma: Record<"FILTER_LZMA2" | "CHECK_CRC32" | "MODE_NORMAL" | "MF_BT4", unknown> & {
    createStream(coder: "streamEncoder", options: object): NodeJS.ReadWriteStream;
  };
  export default lzma;
}
