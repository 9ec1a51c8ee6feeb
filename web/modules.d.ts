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

/** Its published types lack its constants and promises. */
declare module "lzma-native" {
  const lzma: {
    CHECK_CRC32: number;
    compress(bytes: Uint8Array, options: object): Promise<Uint8Array>;
  };
  export default lzma;
}
