// What a line of MIR or IR defines, reads and does.
import type { Sample } from "./sample.ts";

export const VALUE = /%(?!(?:bb|ir|ir-block|stack|fixed-stack|const|subreg|jump-table)\.)(?:"[^"]*"|[-\w.$]+)/g;

export interface Result {
  readonly name: string;
  /** As it is written, with any bank and type. */
  readonly text: string;
  readonly type: string | undefined;
}

export interface Line {
  readonly text: string;
  readonly results: readonly Result[];
  readonly uses: readonly string[];
  /** Empty for a label or a list of live-ins or successors. */
  readonly opcode: string;
  /** The opcode with its flags, or the name of an intrinsic. */
  readonly operation: string;
}

export function readLine(text: string): Line {
  if (/^(bb\.|[-\w.$]+:)/.test(text)) return { text, results: [], uses: [], opcode: "", operation: "" };
  const [, left, right] = /^(?:((?:[a-z-]+ )*[%$].*?) = )?(.*)/s.exec(text)!;
  const results = (left?.split(/, (?=[a-z -]*[%$])/) ?? []).map((each) => ({
    name: /[%$](?:"[^"]*"|[-\w.$]*)/.exec(each)![0],
    text: each,
    type: /\((.*)\)$/.exec(each)?.[1],
  }));
  const [flagged, opcode] = /^(?:[a-z-]+ )*([a-z\d]*[A-Z]\w*)/.exec(right) ?? /^(?:tail )?(\w*)/.exec(right)!;
  const operation = /@(llvm\.[\w.]+)/.exec(right)?.[1] ?? flagged;
  return { text, results, uses: right.match(VALUE) ?? [], opcode, operation };
}

export const linesOf = ({ mir, definition }: Sample): Line[] =>
  (mir?.body ?? definition.split("\n").slice(1, -1)).map((line) => readLine(line.trim()));

export const instructionsOf = (sample: Sample): Line[] => linesOf(sample).filter(({ opcode }) => opcode !== "");

// biome-ignore format: a list of names
const CARRIERS = new Set([
  "G_LOAD", "G_STORE", "G_PTR_ADD", "G_CONSTANT", "G_FCONSTANT", "G_IMPLICIT_DEF", "G_BUILD_VECTOR",
  "G_TRUNC", "G_ZEXT", "G_SEXT", "G_BR", "load", "store", "ret", "br", "unreachable",
]);

/** It does more than bring values in or take them out, as nearly every function must. */
export const isWork = ({ opcode, operation }: Line): boolean =>
  /^(G_|[a-z]+$)/.test(opcode) && !CARRIERS.has(operation);

const TYPE = /<(?:vscale x )?\d+ x \w+>|\b(?:[sp]\d+|half|float|double|fp128|ptr)\b|\bi\d+\b(?! -?\d)/g;

export const typesIn = ({ text }: Line): string[] => text.match(TYPE) ?? [];

export const withTypes = (line: Line): string => [line.operation, ...typesIn(line)].join(" ");
