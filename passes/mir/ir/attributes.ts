// Function attributes: read from keywords, strings and groups, and printed as numbered groups.
import { escapeString } from "./names.ts";
import { type Fail, inside, render, skip, stringOf, type Tokens } from "./tokens.ts";

/** Those that hold a number print after the plain keywords, in this order. */
const NUMERIC = ["allockind", "allocsize", "memory", "alignstack", "uwtable", "vscale_range"];

/** LLVM sorts keywords by names of its own. These are the ones that sort differently from their spelling. */
const SORT_NAMES: Readonly<Record<string, string>> = {
  optdebug: "optimizefordebugging",
  optsize: "optimizeforsize",
  optnone: "optimizenone",
  ssp: "stackprotect",
  sspreq: "stackprotectreq",
  sspstrong: "stackprotectstrong",
};

export class AttributeSet {
  /** To what their brackets hold, or "". */
  readonly keywords = new Map<string, string>();
  readonly strings = new Map<string, string>();

  /** Adds the attribute or the group at `index`, and returns the index after it. */
  read(tokens: Tokens, index: number, groups: ReadonlyMap<string, AttributeSet>, fail: Fail): number {
    const { text } = tokens[index];
    const following = tokens[index + 1]?.text;
    const key = stringOf(text);
    const value = following === "=" ? (tokens[index + 2]?.text ?? "") : undefined;
    const isSound =
      key === undefined
        ? /^([a-z][\w-]*|#\d+)$/.test(text) && /^\d+$/.test(value ?? "0")
        : (value ?? '"').startsWith('"');
    if (!isSound) fail("expected a function attribute", tokens.slice(index));
    if (key !== undefined) {
      this.strings.set(key, stringOf(value) ?? "");
    } else if (text.startsWith("#")) {
      for (const [name, value] of groups.get(text)?.keywords ?? []) this.keywords.set(name, value);
      for (const [name, value] of groups.get(text)?.strings ?? []) this.strings.set(name, value);
    } else if (following === "(") {
      this.keywords.set(text, render(inside(tokens, index + 1)));
      return skip(tokens, index + 1);
    } else if (text === "readnone" || text === "readonly" || text === "writeonly") {
      this.keywords.set("memory", text === "readnone" ? "none" : text.slice(0, -4));
    } else this.keywords.set(text, value ?? "");
    return following === "=" ? index + 3 : index + 1;
  }

  /** As in the comment above a function. */
  spellKeywords(): string {
    if (this.keywords.size === 0) return "";
    const rank = (name: string): string =>
      NUMERIC.includes(name) ? `~${NUMERIC.indexOf(name)}` : (SORT_NAMES[name] ?? name.replaceAll("_", ""));
    const sorted = [...this.keywords].sort(([a], [b]) => (rank(a) < rank(b) ? -1 : 1));
    return sorted.map(([name, value]) => (value ? `${name}(${value})` : name)).join(" ");
  }

  /** As in a group. */
  spell(): string {
    if (this.strings.size + this.keywords.size === 0) return "";
    const strings = [...this.strings.keys()].sort().map((key) => {
      const value = this.strings.get(key);
      return `"${escapeString(key)}"${value ? `="${escapeString(value)}"` : ""}`;
    });
    const keywords = this.spellKeywords().replace(/alignstack\((\d+)\)/, "alignstack=$1");
    return [keywords, ...strings].join(" ").trim();
  }
}
