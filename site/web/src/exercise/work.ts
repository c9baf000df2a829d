// A reader's work on one exercise, and its stored form. The manual's page on exercises describes it.

export const VERSION = 1;

export interface Work {
  /** What is in the editor. */
  answer: string;
  /** The latest answer to have passed, since the last Reset. */
  solved?: string;
  /** Answers that something other than typing has replaced, newest first. */
  earlier: string[];
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isNewer(value: unknown): boolean {
  return isRecord(value) && typeof value.version === "number" && value.version > VERSION;
}

export function workIn(value: unknown): Work | undefined {
  if (!isRecord(value)) return undefined;
  const { answer, solved, earlier = [] } = value;
  if (typeof answer !== "string" || (solved !== undefined && typeof solved !== "string")) return undefined;
  if (!Array.isArray(earlier) || !earlier.every((text) => typeof text === "string")) return undefined;
  return { answer, solved, earlier };
}

export function setAside(work: Work, ...answers: (string | undefined)[]): Work {
  const earlier = new Set([...answers, ...work.earlier].filter((text): text is string => Boolean(text?.trim())));
  return { ...work, earlier: [...earlier] };
}

/** Puts one piece of work in place of another, and keeps whatever only the other has. */
export function merge(arriving: Work, present: Work | undefined): Work {
  if (!present) return arriving;
  const solved = arriving.solved ?? present.solved;
  const displaced = [present.answer, present.solved].filter((text) => text !== arriving.answer && text !== solved);
  return setAside(
    { answer: arriving.answer, solved, earlier: [...present.earlier, ...arriving.earlier] },
    ...displaced,
  );
}
