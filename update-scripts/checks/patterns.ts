// Pieces of FileCheck's syntax that the updaters write.

/** A virtual register's variable. The second group is there for a definition. */
export const VARIABLE = /\[\[(\w+)(:%\[0-9\]\+)?\]\]/g;

/** Ends in a colon, or is an `END.` that ends its line. */
export const LIT_KEYWORD = /(?:RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|DEFINE):|END\.$/m;

/** Keeps FileCheck from reading llc's own `{{` or `[[` as a pattern, and lit from reading a name such as `RUN:`. */
export function asLiteral(text: string): string {
  return text
    .replace(/\{{2,}|\[{2,}/g, (run) => `{{${`\\${run[0]}`.repeat(run.length)}}}`)
    .replace(new RegExp(LIT_KEYWORD, "gm"), (word) => `${word.slice(0, -1)}{{\\${word.at(-1)}}}`);
}

/** What `asLiteral` puts in. */
export const ESCAPE = /\{\{(?:\\[[{])+\}\}|(?<=[A-Z])\{\{\\:\}\}|(?<=END)\{\{\\\.\}\}/g;

export const withoutEscapes = (pattern: string): string =>
  pattern.replace(ESCAPE, (run) => run.slice(2, -2).replaceAll("\\", ""));
