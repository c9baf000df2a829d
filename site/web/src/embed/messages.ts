// What embed.js and the page in its frame say to each other. A host may hold an older embed.js
// than the page, so every message has a version, and fields may be added but never changed.

export const VERSION = 1;

/** The attributes of <proviso-example> that say what to show. */
export const ATTRIBUTES = ["example", "exercise", "trap", "link", "dialect", "action", "label"] as const;

/** Those attributes, and the program in the element. */
export type Order = Partial<Record<(typeof ATTRIBUTES)[number] | "source" | "path", string>> & {
  modules?: Record<string, string>;
};

/** `position` tells the element from others with the same program, so that each keeps the reader's own edit. */
export type ToFrame = { proviso: typeof VERSION; order: Order; theme: "light" | "dark"; position?: string };

/** The first message has no height, and asks for the order. */
export type FromFrame = { proviso: typeof VERSION; height?: number };
