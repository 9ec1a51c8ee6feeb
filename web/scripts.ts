// Loads the scripts that the page fetches only when it needs them.

const failures = new Map<string, number>();

/** A browser remembers that a module failed to load, so each new try gets another address. */
export function importScript<Module>(name: string): Promise<Module> {
  const failed = failures.get(name) ?? 0;
  const script = new URL(`./${name}${failed ? `?${failed}` : ""}`, import.meta.url);
  return import(script.href).catch((error: Error) => {
    failures.set(name, failed + 1);
    throw error;
  });
}
