// A file's text, and how alike two texts are.

/**
 * Reads UTF-8, or UTF-16 that has a byte order mark. It throws if the file is not text, or is larger
 * than `mostMiB`. A byte that is neither becomes U+FFFD.
 */
export async function readText(file: Blob, mostMiB: number): Promise<string> {
  if (file.size > mostMiB << 20) throw new Error(`it is larger than the limit of ${mostMiB} MiB`);
  // Blob.text would ignore the mark.
  const reader = new FileReader();
  const text = await new Promise<string>((resolve, reject) => {
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file, "utf-8");
  });
  if (text.includes("\0")) throw new Error("it is not text, or needs to be saved as UTF-8");
  return text;
}

/** Whether a text is an edited `original`, and not another program: it keeps a third of its lines, by length. */
export function resembles(text: string, original: string): boolean {
  const linesOf = (whole: string) => new Set(whole.split("\n").map((line) => line.trim()));
  const kept = linesOf(text);
  let shared = 0;
  let all = 0;
  for (const line of linesOf(original)) {
    all += line.length;
    if (kept.has(line)) shared += line.length;
  }
  return 3 * shared >= all;
}

/** A short name for a text, by FNV-1a. It is no secret and no proof. */
export function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}
