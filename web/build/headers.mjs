// Our layer over WASI's headers: the files of web/compiler/include, and the three that are tables.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL("../compiler/include", import.meta.url));

/**
 * An integer type of stdint.h: the middle of its name, its width, and the length that scanf knows it by.
 * @typedef {{ name: string, bits: number, length: string }} Integer
 */

/** @param {"linux" | "macos"} system */
function integersOf(system) {
  const isLinux = system === "linux";
  const exact = [
    { name: "8", bits: 8, length: "hh" },
    { name: "16", bits: 16, length: "h" },
    { name: "32", bits: 32, length: "" },
    { name: "64", bits: 64, length: isLinux ? "l" : "ll" },
  ];
  const least = exact.map((type) => ({ ...type, name: `_LEAST${type.name}` }));
  const fast = exact.map((type) => {
    const widened = isLinux && type.bits > 8 ? { bits: 64, length: "l" } : {};
    return { ...type, ...widened, name: `_FAST${type.name}` };
  });
  const long = [
    { name: "PTR", bits: 64, length: "l" },
    { name: "MAX", bits: 64, length: isLinux ? "l" : "j" },
  ];
  return [...exact, ...least, ...fast, ...long];
}

/** @param {Integer} type */
function limitsOf({ name, bits }) {
  // Clang has the limits of the exact types, and of the two that are long on both systems.
  const like = /\d/.test(name) ? bits : name;
  const lines = [
    `#define INT${name}_MAX __INT${like}_MAX__`,
    `#define INT${name}_MIN (-__INT${like}_MAX__ - 1)`,
    `#define UINT${name}_MAX __UINT${like}_MAX__`,
    "#if __STDC_VERSION__ >= 202311L || defined(_GNU_SOURCE)",
    `#define INT${name}_WIDTH ${bits}`,
    `#define UINT${name}_WIDTH ${bits}`,
    "#endif",
  ];
  for (const sign of ["", "U"]) {
    const type = `${sign}INT${name}`;
    if (name.startsWith("_")) lines.push(`typedef __${sign}INT${bits}_TYPE__ ${type.toLowerCase()}_t;`);
    else if (name !== "PTR") lines.push(`#define ${type}_C(value) __${type}_C(value)`);
  }
  return lines;
}

/** @param {"linux" | "macos"} system */
function formatsOf(system) {
  return integersOf(system).flatMap(({ name, bits, length }) => {
    const printed = system === "linux" && bits < 32 ? "" : length;
    const suffix = name.replace("_", "");
    return [
      ...[..."diouxX"].map((letter) => `#define PRI${letter}${suffix} "${printed}${letter}"`),
      ...[..."dioux"].map((letter) => `#define SCN${letter}${suffix} "${length}${letter}"`),
    ];
  });
}

/** The errors that C++ names, each with its number on Linux, and then on macOS if that differs. */
const errors = `EPERM 1, ENOENT 2, ESRCH 3, EINTR 4, EIO 5, ENXIO 6, E2BIG 7, ENOEXEC 8, EBADF 9, ECHILD 10,
  EAGAIN 11 35, EWOULDBLOCK 11 35, ENOMEM 12, EACCES 13, EFAULT 14, EBUSY 16, EEXIST 17, EXDEV 18, ENODEV 19,
  ENOTDIR 20, EISDIR 21, EINVAL 22, ENFILE 23, EMFILE 24, ENOTTY 25, ETXTBSY 26, EFBIG 27, ENOSPC 28, ESPIPE 29,
  EROFS 30, EMLINK 31, EPIPE 32, EDOM 33, ERANGE 34, EDEADLK 35 11, ENAMETOOLONG 36 63, ENOLCK 37 77, ENOSYS 38 78,
  ENOTEMPTY 39 66, ELOOP 40 62, ENOMSG 42 91, EIDRM 43 90, ENOSTR 60 99, ENODATA 61 96, ETIME 62 101, ENOSR 63 98,
  ENOLINK 67 97, EPROTO 71 100, EBADMSG 74 94, EOVERFLOW 75 84, EILSEQ 84 92, ENOTSOCK 88 38, EDESTADDRREQ 89 39,
  EMSGSIZE 90 40, EPROTOTYPE 91 41, ENOPROTOOPT 92 42, EPROTONOSUPPORT 93 43, EOPNOTSUPP 95 102, ENOTSUP 95 45,
  EAFNOSUPPORT 97 47, EADDRINUSE 98 48, EADDRNOTAVAIL 99 49, ENETDOWN 100 50, ENETUNREACH 101 51, ENETRESET 102 52,
  ECONNABORTED 103 53, ECONNRESET 104 54, ENOBUFS 105 55, EISCONN 106 56, ENOTCONN 107 57, ETIMEDOUT 110 60,
  ECONNREFUSED 111 61, EHOSTUNREACH 113 65, EALREADY 114 37, EINPROGRESS 115 36, ECANCELED 125 89,
  EOWNERDEAD 130 105, ENOTRECOVERABLE 131 104`;

/** @param {"linux" | "macos"} system */
function errorsOf(system) {
  return errors.split(/,\s+/).map((entry) => {
    const [name, linux, macos = linux] = entry.split(" ");
    return `#define ${name} ${system === "linux" ? linux : macos}`;
  });
}

/** @param {(system: "linux" | "macos") => string[]} linesOf */
function forEachSystem(linesOf) {
  return ["#ifdef __APPLE_CC__", ...linesOf("macos"), "#else", ...linesOf("linux"), "#endif", ""].join("\n");
}

/** @returns {import("../compiler/clang").Headers} */
export function targetHeaders() {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => statSync(join(folder, file)).isFile())
    .sort();
  return {
    ...Object.fromEntries(files.map((file) => [`target/${file}`, readFileSync(join(folder, file), "utf8")])),
    "target/bits/integers.h": forEachSystem((system) => integersOf(system).flatMap(limitsOf)),
    "target/bits/formats.h": forEachSystem(formatsOf),
    "target/bits/errno.h": forEachSystem(errorsOf),
  };
}
