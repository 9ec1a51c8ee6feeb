// The experiments that this browser keeps, in IndexedDB, each under a key of its own.
//
// A closing page cannot wait for IndexedDB, so it leaves what is unsaved in local storage, and the next reader
// moves it over. Release 0.1.0 kept its one draft there, which is moved over in the same way.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Linked } from "./engine/protocol";
import { holdsExperiment, keysIn, read, remove, storageName, write } from "./storage";

/** One state of a kept experiment. */
export interface Version {
  key: string;
  /** When it was last edited, in milliseconds since 1970. */
  time: number;
}

export interface Kept extends Version {
  linked: Linked;
}

/** Past this many, the one that was edited longest ago is dropped. */
export const mostKept = 100;

interface Schema extends DBSchema {
  experiments: { key: string; value: Kept; indexes: { time: number } };
}

type Database = IDBPDatabase<Schema>;

/** Adds or replaces an experiment. It throws if the storage is full or forbidden. */
export async function keep(kept: Kept) {
  const { store, done } = (await connect()).transaction("experiments", "readwrite");
  const putAndTrim = async () => {
    const stored = await store.get(kept.key);
    if (!stored || stored.time <= kept.time) await store.put(kept);
    const oldestFirst = await store.index("time").getAllKeys();
    await Promise.all(oldestFirst.slice(0, -mostKept).map((key) => store.delete(key)));
  };
  await Promise.all([putAndTrim(), done]);
}

/** As `keep`, for a page that is closing. */
export function keepAtOnce(kept: Kept) {
  write("localStorage", `${storageName} ${kept.key}`, kept);
}

export async function forget(key: string) {
  for (const [name, left] of leftovers()) if (left.key === key) remove("localStorage", name);
  await (await connect()).delete("experiments", key);
}

/** Lists them, the one last edited first. */
export const allKept = () => find((database) => database.getAll("experiments"));

export async function lastKept(): Promise<Kept | undefined> {
  const [last] = await find(async (database) => {
    const cursor = await database.transaction("experiments").store.index("time").openCursor(null, "prev");
    return cursor ? [cursor.value] : [];
  });
  return last;
}

export async function keptUnder(key: string): Promise<Kept | undefined> {
  const found = await find((database) => database.getAll("experiments", key));
  return found.find((kept) => kept.key === key);
}

/** Reads the database, and adds whatever could not be moved into it. */
async function find(query: (database: Database) => Promise<Kept[]>): Promise<Kept[]> {
  await moveLeftovers().catch(() => {}); // They stay where they are.
  const stored = await connect()
    .then(query)
    .catch(() => []);
  const oldestFirst = [...stored, ...leftovers().values()].sort((a, b) => a.time - b.time);
  const latestOfEach = new Map(oldestFirst.map((kept) => [kept.key, kept]));
  return [...latestOfEach.values()].sort((a, b) => b.time - a.time);
}

async function moveLeftovers() {
  for (const [name, left] of leftovers()) {
    await keep(left);
    if (leftovers().get(name)?.time === left.time) remove("localStorage", name);
  }
}

/** What is in local storage, by its name there. */
function leftovers(): Map<string, Kept> {
  const found = new Map<string, Kept>();
  for (const name of keysIn("localStorage").filter((name) => `${name} `.startsWith(`${storageName} `))) {
    const value = read("localStorage", name);
    if (!holdsExperiment(value)) continue;
    // The draft of release 0.1.0 has no key, but names the history entry that it was typed in.
    const { entry, key = entry, time } = value as Partial<Kept & { entry: number }>;
    found.set(name, { key: String(key), time: Number(time) || 0, linked: value.linked });
  }
  return found;
}

/** Milliseconds that the database gets to open. The page must not wait for ever for its first experiment. */
const patience = 10_000;

let connection: Promise<Database> | undefined;

function connect(): Promise<Database> {
  const drop = () => {
    connection = undefined;
  };
  connection ??= new Promise<Database>((resolve, reject) => {
    setTimeout(() => reject(new Error("the browser’s storage does not answer")), patience);
    openDB<Schema>(storageName, 1, {
      upgrade: (database) => database.createObjectStore("experiments", { keyPath: "key" }).createIndex("time", "time"),
      // A later release, in another tab, wants to upgrade it.
      blocking: () => connection?.then((database) => database.close()).finally(drop),
      terminated: drop,
    }).then(resolve, reject);
  }).catch((error) => {
    drop();
    throw error;
  });
  return connection;
}
