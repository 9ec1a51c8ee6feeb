// Reading a file that the user chose or dropped, and offering one to save.

const largestFile = 64 * 2 ** 20;

/** FileReader, unlike Blob.text, honours a byte-order mark. */
export function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    if (file.size > largestFile) throw new Error("it is larger than 64 MiB");
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error("it is not a file that can be read"));
    reader.readAsText(file);
  });
}

export function download(name: string, text: string) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
