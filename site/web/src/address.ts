// What the part of an address after its # asks for, in the playground and in an embed.

import { decode, isPermalink, type Permalink } from "./permalink";
import { type Example, linkOf } from "./workspace/example";

export interface Addressed {
  link: Permalink;
  example?: Example;
}

/** Each error here is fit to show. */
export function fromCatalog(examples: Example[], file: string, trap?: string): Addressed {
  const example = examples.find((each) => each.file === file);
  if (!example) throw new Error(`There is no example called “${file}”.`);
  return { link: linkOf(example, trap), example };
}

export async function fromFragment(examples: Example[], fragment: string): Promise<Addressed> {
  const fields = new URLSearchParams(fragment);
  const file = fields.get("example");
  if (file !== null) return fromCatalog(examples, file, fields.get("trap") ?? undefined);
  if (isPermalink(fragment)) return { link: await decode(fragment) };
  throw new Error(
    "This link is damaged: after its # should come “v1.” or “example=”. Part of it may have been cut off when it was copied.",
  );
}
