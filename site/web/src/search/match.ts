// Finds and ranks passages. A book is small enough to scan at every keystroke.

/** An exercise, or the text from one heading to the next, as the generator writes it. */
export interface Passage {
  url: string;
  page: string;
  chapter?: number;
  heading: string;
  text: string;
  code: string;
}

const SNIPPET_LEAD = 40;
const SNIPPET_LENGTH = 170;
const MOST_TERMS = 12;

/** Puts a passage that is asked for by name above any that is only about it. */
const NAMED = 1000;

/** Words that a question has and its answer may lack. */
const FILLER = /^(a|an|the|of|to|in|is|are|do|does|i|my|how|what|why|can)$/;

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}

/** "loops" finds "looping", and "proving" finds "proved". */
function stem(word: string): string {
  return /^([a-z]{4,}?)(ies|ing|ed|es|s|y)$/.exec(word)?.[1] ?? word;
}

/** A title as it is typed, whatever its signs and quotation marks. */
function lettersOf(title: string): string {
  return title.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

function count(pattern: RegExp, text: string): number {
  return text.match(pattern)?.length ?? 0;
}

export class Query {
  readonly #phrase: string;
  /** Each term as it may stand anywhere, and as it starts a word, which counts for more. */
  readonly #terms: { anywhere: RegExp; leading: RegExp }[];
  readonly #anyTerm: RegExp;

  constructor(typed: string) {
    this.#phrase = typed.trim().toLowerCase();
    // Signs are searched for only when there is nothing else, as with "==>".
    const words = this.#phrase.match(/[\p{L}\p{N}_]+/gu) ?? this.#phrase.match(/\S+/g) ?? [];
    const telling = words.filter((word) => !FILLER.test(word));
    const stems = (telling.length > 0 ? telling : words).slice(0, MOST_TERMS).map((word) => escaped(stem(word)));
    const leading = (term: string) => `(?<![\\p{L}\\p{N}])${term}`;
    // A letter or two would be found inside nearly every word.
    const anywhere = (term: string) => (/^[a-z]{1,3}$/.test(term) ? leading(term) : term);
    this.#terms = stems.map((term) => ({
      anywhere: new RegExp(anywhere(term), "giu"),
      leading: new RegExp(leading(term), "giu"),
    }));
    this.#anyTerm = new RegExp(`((?:${stems.map(anywhere).join("|")})[a-z]*)`, "iu");
  }

  get isEmpty(): boolean {
    return this.#terms.length === 0;
  }

  /** The passages that have every term, best first, and otherwise in the book's order. */
  rank(passages: Passage[]): Passage[] {
    return passages
      .map((passage) => ({ passage, score: this.#score(passage) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .map(({ passage }) => passage);
  }

  /** Cuts a text so that the pieces at odd positions are the matches. */
  split(text: string): string[] {
    return text.split(this.#anyTerm);
  }

  /** A line or two around the best match. */
  snippet({ text, code }: Passage): string {
    const source = this.#anyTerm.test(text) || !this.#anyTerm.test(code) ? text : code;
    const phraseAt = source.toLowerCase().indexOf(this.#phrase);
    const at = phraseAt >= 0 ? phraseAt : source.search(this.#anyTerm);
    const from = at <= SNIPPET_LEAD ? 0 : source.lastIndexOf(" ", at - SNIPPET_LEAD) + 1;
    const to = source.indexOf(" ", Math.max(from + SNIPPET_LENGTH, at));
    return (from > 0 ? "… " : "") + (to < 0 ? source.slice(from) : `${source.slice(from, to)} …`);
  }

  #score({ page, chapter, heading, text, code }: Passage): number {
    if (chapter && this.#phrase.match(/^ch(?:apter|\.)?\s*0*(\d+)$/)?.[1] === String(chapter)) return 2 * NAMED;
    const title = heading || page;
    let total = 0;
    let ownTerms = 0;
    for (const { anywhere, leading } of this.#terms) {
      const weigh = (field: string) => Math.log1p(count(leading, field) + count(anywhere, field) / 4);
      const own = (heading ? 8 : 12) * weigh(title) + 2 * weigh(text) + weigh(code) / 2;
      const inherited = heading ? 3 * weigh(page) : 0;
      if (own + inherited === 0) return 0;
      if (own > 0) ownTerms++;
      total += own + inherited;
    }
    // A page's title alone does not make each of its sections a result.
    if (ownTerms === 0) return 0;
    if (lettersOf(title) === lettersOf(this.#phrase)) return total + NAMED;
    return `${title}\n${text}`.toLowerCase().includes(this.#phrase) ? total * 1.5 : total;
  }
}
