// What we take from the npm package @yowasp/clang: the program, which is a WASI command, and some of its headers.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseTar } from "nanotar";

export const clangPackage = fileURLToPath(new URL("../../node_modules/@yowasp/clang/", import.meta.url));

/** The program, with its memory limited to 1 GiB, so that an endless macro cannot take the tab down. */
export function readProgram() {
  const program = readFileSync(`${clangPackage}gen/llvm.core.wasm`);
  // The memory section: one memory, of 278 pages at first and 65,536 at most. The last three bytes become 16,384.
  const section = Buffer.from("050701019602808004", "hex");
  const start = program.indexOf(section);
  if (start < 0) throw new Error("the memory section of clang has changed");
  program.write("808001", start + section.length - 3, "hex");
  return program;
}

/** The headers of WASI that web/compiler/include corrects, or that are right as they are. The rest are not shipped. */
const fromWASI = `alloca bits/alltypes complex ctype features math memory nl_types stdio stdlib string
  strings time uchar wchar wctype`.split(/\s+/);

/** Clang's headers for other processors and languages. */
const foreign =
  /^(__clang_|altivec|amdgpu|andes|hexagon|hlsl|htm|hvx|l[as]+xintrin|larch|msa|nvptx|opencl|riscv|s390|sifive|spirv|ve[cl]intrin|wasm)/;

/**
 * Where a file of the package goes under /include, if it is shipped.
 * @param {string} path
 */
function placeOf(path) {
  const [, library] = /^include\/c\+\+\/v1\/(.+)/.exec(path) ?? [];
  if (library) return `c++/${library}`;
  const [, system] = /^include\/wasm32-wasip1\/(.+)\.h$/.exec(path) ?? [];
  if (system) return fromWASI.includes(system) && `wasi/${system}.h`;
  const [, own] = /^include\/([^/]+\.h)$/.exec(path) ?? [];
  return own && !foreign.test(own) && `clang/${own}`;
}

/** @returns {import("../compiler/clang").Headers} */
export function packagedHeaders() {
  const archive = new Uint8Array(readFileSync(`${clangPackage}gen/llvm-resources.tar`));
  const headers = parseTar(archive).flatMap((entry) => {
    const place = entry.type === "file" && !entry.name.includes("/__cxx03/") && placeOf(entry.name);
    return place ? [[place, entry.text]] : [];
  });
  return Object.fromEntries(headers);
}
