// LLVM's spelling of names and strings: `\XX` stands for a byte.

export function escapeString(text: string): string {
  return text.replace(/[^ !#-[\]-~]/gu, (character) => {
    if (character === "\\") return "\\\\";
    return Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "\\$&");
  });
}

function unescapeString(text: string): string {
  return text.replace(/\\\\|(?:\\[\da-fA-F]{2})+/g, (escapes) =>
    escapes === "\\\\" ? "\\" : Buffer.from(escapes.replaceAll("\\", ""), "hex").toString(),
  );
}

/** What follows `@`, `%ir.` or `&`. */
export function spellName(name: string | number): string {
  return typeof name === "number" || /^[-a-zA-Z._][-\w.]*$/.test(name) ? String(name) : `"${escapeString(name)}"`;
}

export function readName(spelling: string): string | number {
  if (spelling.startsWith('"')) return unescapeString(spelling.slice(1, -1));
  return /^\d+$/.test(spelling) ? Number(spelling) : spelling;
}
