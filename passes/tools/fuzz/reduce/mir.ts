// Moves on the instructions of generic MIR. None changes a type, so what is left is as valid as what was there.
import type { RandomMachine } from "../../../generate/function.ts";
import { isWork, type Line, linesOf, type Result, readLine, VALUE } from "../lines.ts";
import { isLabel, type Sample } from "../sample.ts";
import { type BlockSyntax, tidyBlocks } from "./blocks.ts";
import { type Move, rangesOf, substituted, usedIn, withoutOrphans } from "./move.ts";

const BLOCKS: BlockSyntax = {
  labelOf: (text) => /^bb\.\d+/.exec(text)?.[0].replace(/^/, "%"),
  jumpTo: (label) => `G_BR ${label}`,
  fallsThrough: ({ opcode }) => opcode !== "G_BR" && !/ret|^G_BR(JT|INDIRECT)/i.test(opcode),
  incoming: /(%[\w$]+)(?:\([^()]*\))?, (%bb\.\d+)/g,
  phi: "G_PHI",
};

/** How many earlier values are tried in place of one. */
const STAND_INS = 4;

const physicalIn = (lines: readonly Line[]): Set<string> =>
  new Set(lines.flatMap(({ text, opcode }) => (opcode && text.match(/\$\w+/g)) || []));
const isArgument = ({ text }: Line): boolean => /^%.* = COPY \$/.test(text);
const isControl = ({ opcode }: Line): boolean => opcode === "" || /^G_BR|ret/i.test(opcode);
const withBody = (sample: Sample, lines: readonly Line[]): Sample => ({
  ...sample,
  mir: { keys: sample.mir!.keys, body: lines.map(({ text }) => text) },
});

/** Gives values that nothing in the function computes: from a register where there is one, and else undefined. */
class Inputs {
  /** They belong at the start of the function. */
  readonly copies: Line[] = [];
  readonly #machine: RandomMachine | undefined;
  readonly #free: string[];
  /** The function's first pointer, for when no register is free. */
  readonly #own: string | undefined;
  #pointer: string | undefined;
  #count: number;

  /** `kept` are the lines that stay, and `all` those whose names must not be used again. */
  constructor(machine: RandomMachine | undefined, kept: readonly Line[], all: readonly Line[]) {
    const taken = physicalIn(kept);
    this.#machine = machine;
    this.#free = machine?.arguments.filter((register) => !taken.has(register)) ?? [];
    this.#own = kept.flatMap(({ results }) => results).find(({ type }) => type === "p0")?.name;
    const numbers = all.flatMap(({ results }) => results.map(({ name }) => Number(name.slice(1)) || 0));
    this.#count = numbers.reduce((most, each) => Math.max(most, each), 0);
  }

  #copy(type: string): string | undefined {
    const register = this.#free.shift();
    if (!register) return undefined;
    this.copies.push(readLine(`%${++this.#count}:_(${type}) = COPY ${register}`));
    return `%${this.#count}`;
  }

  /** A new one while registers last. */
  pointer(isNew: boolean): string | undefined {
    return (this.#pointer = (isNew || !this.#pointer ? this.#copy("p0") : undefined) ?? this.#pointer ?? this.#own);
  }

  define({ text, type }: Result): Line[] {
    const isWord = type === "p0" || type === `s${this.#machine?.wordBits}`;
    if (isWord && this.#free.length > 0)
      return (this.copies.push(readLine(`${text} = COPY ${this.#free.shift()}`)), []);
    const pointer = this.pointer(true);
    return [readLine(pointer ? `${text} = G_LOAD ${pointer} :: (load (${type}))` : `${text} = G_IMPLICIT_DEF`)];
  }
}

/** Puts the copies first, lists just the live-ins that are read, and keeps the return from naming what is not written. */
function assemble(sample: Sample, lines: readonly Line[], copies: readonly Line[] = []): Sample {
  const start = lines.findIndex(({ opcode }, at) => opcode !== "" || (at > 0 && isLabel(lines[at].text)));
  const head = lines.slice(0, start < 0 ? undefined : start);
  const unwritten = new Set(linesOf(sample).flatMap(({ results }) => results.map(({ name }) => name)));
  for (const { results } of lines) for (const { name } of results) unwritten.delete(name);
  const rest = [...copies, ...lines.slice(head.length)].map((line) =>
    isControl(line) && line.opcode
      ? readLine(
          line.text
            .replace(/,? implicit (\$\w+)/g, (all, name) => (unwritten.has(name) ? "" : all))
            .replace(/^(\w+),/, "$1"),
        )
      : line,
  );
  const listed = head.flatMap(({ text }) => (text.startsWith("liveins:") && text.match(/\$\w+/g)) || []);
  const read = physicalIn(rest);
  const liveIns = [...new Set([...listed, ...physicalIn(copies)])].filter((register) => read.has(register));
  const list = liveIns.length > 0 ? [readLine(`liveins: ${liveIns.join(", ")}`)] : [];
  return withBody(sample, [...head.filter(({ text }) => !text.startsWith("liveins:")), ...list, ...rest]);
}

/** One block with just an instruction, what feeds it through `depth` operations, and stores of its results. */
function slice(sample: Sample, lines: readonly Line[], root: Line, depth: number, machine: RandomMachine): Sample {
  const definitions = new Map(lines.flatMap((line) => line.results.map(({ name }) => [name, line] as const)));
  const isConstant = (line: Line): boolean =>
    /^G_(F?CONSTANT|IMPLICIT_DEF)$/.test(line.opcode) ||
    (line.opcode === "G_BUILD_VECTOR" && line.uses.every((name) => isConstant(definitions.get(name) ?? root)));
  const kept = new Map([[root, depth]]);
  for (const [line, left] of kept) {
    for (const source of line.uses.flatMap((name) => definitions.get(name) ?? [])) {
      const isKept = isConstant(source) || (left > 0 && source.opcode !== "G_PHI" && !isArgument(source));
      if (isKept && !kept.has(source)) kept.set(source, left - 1);
    }
  }
  const [used, inputs] = [usedIn([...kept.keys()]), new Inputs(machine, [...kept.keys()], lines)];
  const body = lines.flatMap((line) =>
    kept.has(line) ? line : line.results.filter(({ name }) => used.has(name)).flatMap((each) => inputs.define(each)),
  );
  const stores = root.results
    .filter(({ name, type }) => name.startsWith("%") && type)
    .map(({ name, type }, at) => readLine(`G_STORE ${name}, ${inputs.pointer(at > 0)} :: (store (${type}))`));
  return assemble(sample, [readLine("bb.0:"), ...body, ...stores, readLine(machine.return)], inputs.copies);
}

/** Most faults lie in one or two instructions, which this finds without going through the sizes between. */
const slices =
  (machine: RandomMachine | undefined, depth: number): Move =>
  (sample) => {
    const lines = linesOf(sample);
    const roots = lines.filter((line) => line.uses.length > 0 && !isControl(line) && line.opcode !== "G_PHI");
    const ordered = [...roots.filter(isWork), ...roots.filter((line) => !isWork(line))];
    return machine ? ordered.map((root) => () => slice(sample, lines, root, depth, machine)) : [];
  };

/** Deletes instructions. Those of their results that are still used become inputs. */
const cuts =
  (machine: RandomMachine | undefined): Move =>
  (sample) => {
    const lines = linesOf(sample);
    return rangesOf(lines.filter((line) => !isControl(line))).map((range) => () => {
      const gone = new Set(range);
      const kept = new Set(
        withoutOrphans(
          lines.filter((line) => !gone.has(line)),
          lines,
        ),
      );
      const [used, inputs] = [usedIn([...kept]), new Inputs(machine, [...kept], lines)];
      const replaced = (line: Line): Line[] => {
        const needed = line.results.filter(({ name }) => used.has(name));
        return needed.flatMap((each) => inputs.define(each));
      };
      return assemble(
        sample,
        lines.flatMap((line) => (kept.has(line) ? line : replaced(line))),
        inputs.copies,
      );
    });
  };

/** In place of a value: one of its operands, or another earlier value, of the same type. */
const standIns: Move = (sample) => {
  const lines = linesOf(sample);
  const [earlier, used] = [new Array<Result>(), usedIn(lines)];
  return lines
    .flatMap((line) => {
      const edits = line.results.flatMap(({ name, type }) => {
        const alike = used.has(name) ? earlier.filter((each) => each.type === type).map((each) => each.name) : [];
        const others = new Set([...line.uses.filter((each) => alike.includes(each)), ...alike.slice(0, STAND_INS)]);
        return Array.from(others, (other) => () => {
          const edited = lines.map((each) => substituted(each, new Map([[name, other]])));
          return assemble(sample, withoutOrphans(edited, lines));
        });
      });
      earlier.push(...line.results.filter(({ name }) => name.startsWith("%")));
      return [edits];
    })
    .reverse()
    .flat();
};

/** Each edit gives another text for one line. */
const rewrites =
  (edit: (line: Line) => readonly string[]): Move =>
  (sample) => {
    const lines = linesOf(sample);
    return lines.flatMap((line, at) =>
      edit(line).map((text) => () => assemble(sample, withoutOrphans(lines.with(at, readLine(text)), lines))),
    );
  };

const constants = rewrites(({ results, opcode }) => {
  const bits = results.length === 1 && opcode !== "G_PHI" && /^[si](\d+)$/.exec(results[0].type ?? "")?.[1];
  return bits ? [0, 1].map((value) => `${results[0].text} = G_CONSTANT i${bits} ${value}`) : [];
});

const splats = rewrites(({ text, opcode, uses }) =>
  opcode === "G_BUILD_VECTOR"
    ? Array.from(new Set(uses), (lane) => text.replace(/(?<=G_BUILD_VECTOR ).*/, uses.map(() => lane).join(", ")))
    : [],
);

/** A store takes an operand of the instruction whose result it had. */
const earlierStores: Move = (sample) => {
  const results = new Map(
    linesOf(sample).flatMap((line) => line.results.map((each) => [each.name, { ...each, line }])),
  );
  const storesOf = ({ opcode, uses: [value, address] }: Line): string[] =>
    ((opcode === "G_STORE" && results.get(value)?.line.uses) || []).map(
      (name) => `G_STORE ${name}, ${address} :: (store (${results.get(name)?.type}))`,
    );
  return rewrites(storesOf)(sample);
};

const withoutFlags = rewrites(({ text }) => [
  text.replace(/(?<= = )(?:[a-z-]+ )+(?=G_)/, ""),
  text.replace(/(?<=\()volatile /, ""),
]);

/** A branch is never taken, or always. */
const branches: Move = (sample) => {
  const lines = linesOf(sample).filter(({ text }) => !text.startsWith("successors:"));
  const tidy = (edited: readonly Line[]) => () => assemble(sample, withoutOrphans(tidyBlocks(edited, BLOCKS), lines));
  const edits = lines.flatMap(({ opcode, text }, at) => {
    if (opcode !== "G_BRCOND") return [];
    const jump = readLine(BLOCKS.jumpTo(/%bb\.\d+/.exec(text)![0]));
    return [tidy(lines.toSpliced(at, 1)), tidy(lines.toSpliced(at, lines[at + 1]?.opcode === "G_BR" ? 2 : 1, jump))];
  });
  return [tidy(lines), ...edits];
};

export const mirMoves = (machine: RandomMachine | undefined): Move[] => [
  slices(machine, 0),
  branches,
  slices(machine, 1),
  slices(machine, Infinity),
  cuts(machine),
  splats,
  standIns,
  earlierStores,
  withoutFlags,
  constants,
];

/** Numbers the registers in order, unless a key lists them. */
export function renumbered(sample: Sample): Sample {
  const { keys, body } = sample.mir!;
  if (keys.some((key) => /^registers:\s*-|'%\d/.test(key))) return sample;
  const names = linesOf(sample).flatMap(({ results }) => results.flatMap(({ name }) => name.match(VALUE) ?? []));
  const numbers = new Map(names.map((name, at) => [name, `%${at}`]));
  return {
    ...sample,
    mir: { keys, body: body.map((line) => line.replace(VALUE, (name) => numbers.get(name) ?? name)) },
  };
}
