const PLAIN = /^[\w@%+=:,./\u0080-\uffff-]+$/;

/** One word for either shell. */
export function quote(word: string): string {
  return PLAIN.test(word) && !/\s/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
}

/** Words for a RUN line, in which `%` starts a substitution. */
export const inRunLine = (words: readonly string[]): string[] => words.map((word) => quote(word).replaceAll("%", "%%"));
