// Pieces of FileCheck's syntax that the updaters write.

/** A virtual register's variable. The second group is there for a definition. */
export const VARIABLE = /\[\[(\w+)(:%\[0-9\]\+)?\]\]/g;

/** Keeps FileCheck from reading llc's own `{{` or `[[`, as in inline assembly, as a pattern. */
export function asLiteral(text: string): string {
  return text.replace(/\{{2,}|\[{2,}/g, (run) => `{{${`\\${run[0]}`.repeat(run.length)}}}`);
}

/** What `asLiteral` puts in. */
export const ESCAPED_BRACKETS = /\{\{(?:\\[[{])+\}\}/g;
