// Tidies control flow once a branch has gone: drops what cannot be reached, and joins what runs in a row.
import { type Line, readLine } from "../lines.ts";
import { substituted } from "./move.ts";

export interface BlockSyntax {
  /** The name by which branches refer to the block that this line starts. */
  readonly labelOf: (text: string) => string | undefined;
  readonly jumpTo: (label: string) => string;
  /** Whether the next block can follow a block that ends so. */
  readonly fallsThrough: (last: Line) => boolean;
  /** Matches a phi's value and block, as groups 1 and 2. */
  readonly incoming: RegExp;
  readonly phi: string;
}

interface Block {
  readonly label: string;
  lines: Line[];
}

const mentionsIn = ({ text }: Line): string[] => text.match(/%[-\w.$]+/g) ?? [];

/** `lines` start with a label. */
export function tidyBlocks(lines: readonly Line[], syntax: BlockSyntax): Line[] {
  const all: Block[] = [];
  for (const line of lines) {
    const label = syntax.labelOf(line.text);
    if (label !== undefined) all.push({ label, lines: [] });
    all.at(-1)?.lines.push(line);
  }
  const byLabel = new Map(all.map((block) => [block.label, block]));
  const isPhi = ({ opcode }: Line): boolean => opcode === syntax.phi;
  const successors = new Map(
    all.map((block, at) => {
      const named = block.lines.filter((line) => !isPhi(line)).flatMap(mentionsIn);
      const next = syntax.fallsThrough(block.lines.at(-1)!) ? all.slice(at + 1, at + 2) : [];
      return [block, new Set([...named.flatMap((label) => byLabel.get(label) ?? []), ...next])];
    }),
  );
  const reached = new Set(all.slice(0, 1));
  for (const block of reached) for (const next of successors.get(block)!) reached.add(next);

  const values = new Map<string, string>();
  const joined: Block[] = [];
  let previous: Block | undefined;
  for (const block of all.filter((each) => reached.has(each))) {
    const sources = [...reached].filter((each) => successors.get(each)!.has(block));
    block.lines = block.lines.flatMap((line) => {
      if (!isPhi(line)) return line;
      const entries = [...line.text.matchAll(syntax.incoming)];
      const kept = entries.filter(([, , label]) => sources.includes(byLabel.get(label)!));
      if (kept.length === 1) return (values.set(line.results[0].name, values.get(kept[0][1]) ?? kept[0][1]), []);
      return readLine(line.text.slice(0, entries[0]?.index) + kept.map(([entry]) => entry).join(", "));
    });
    const into = joined.at(-1);
    if (into && sources.length === 1 && sources[0] === previous && successors.get(previous)!.size === 1) {
      const isSeam = ({ text }: Line): boolean => text === syntax.jumpTo(block.label) || text.startsWith("successors:");
      into.lines = [...into.lines.filter((line) => !isSeam(line)), ...block.lines.filter(({ opcode }) => opcode)];
      values.set(block.label, into.label);
    } else joined.push(block);
    previous = block;
  }
  const relabelled = (line: Line): Line =>
    isPhi(line) ? readLine(line.text.replace(/%[-\w.$]+/g, (name) => values.get(name) ?? name)) : line;
  return joined.flatMap((block) => block.lines).map((line) => substituted(relabelled(line), values));
}
