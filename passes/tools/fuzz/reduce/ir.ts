// Moves on IR, for a fault that lies in the translator or after selection, and so cannot be shown from generic MIR.
import { type Line, linesOf, readLine } from "../lines.ts";
import type { Sample } from "../sample.ts";
import { type BlockSyntax, tidyBlocks } from "./blocks.ts";
import { type Move, rangesOf, substituted, usedIn, withoutOrphans } from "./move.ts";

const BLOCKS: BlockSyntax = {
  labelOf: (text) => /^[-\w.$]+(?=:)/.exec(text)?.[0].replace(/^/, "%"),
  jumpTo: (label) => `br label ${label}`,
  fallsThrough: () => false,
  incoming: /\[ *((?:[^,<[]|<[^>]*>)+), *(%[-\w.$]+) *\]/g,
  phi: "phi",
};

const TYPE = String.raw`(?:<[^<>]*>|\{[^{}]*\}|\[\d+ x [^\]]*\]|ptr(?: addrspace\(\d+\))?|i\d+|half|b?float|double|fp128)`;

const isControl = ({ opcode }: Line): boolean => /^(|br|ret|switch|unreachable|indirectbr|invoke|resume)$/.test(opcode);
const headingOf = ({ definition }: Sample): string => definition.split("\n", 1)[0];

/** Where the list of parameters starts and ends. */
const PARAMETERS = /(?<=@[^(]*\()(?:[^()]|\([^()]*\))*(?=\))/;
const parametersOf = (sample: Sample): string[] =>
  PARAMETERS.exec(headingOf(sample))?.[0]
    .match(/(?:[^,{(]|\{[^}]*\}|\([^)]*\))+/g)
    ?.map((each) => each.trim()) ?? [];

function withBody(sample: Sample, lines: readonly Line[], parameters = parametersOf(sample)): Sample {
  const heading = headingOf(sample).replace(PARAMETERS, () => parameters.join(", "));
  const body = lines.map(({ text, opcode }) => (opcode ? `  ${text}` : text));
  return { ...sample, definition: [heading, ...body, "}"].join("\n") };
}

/** The last type that stands before a use, as in `add i32 %a, %b`. */
function typeOf(name: string, lines: readonly Line[]): string | undefined {
  const use = lines.find(({ uses }) => uses.includes(name))?.text.replace(/^%\S+ = /, "") ?? "";
  const at = [...use.matchAll(/%[-\w.$]+/g)].find(([each]) => each === name)?.index;
  return use.slice(0, at).match(new RegExp(TYPE, "g"))?.at(-1);
}

/** Numbered values must stay in sequence, and the entry block needs a label to be told from the others. */
export function withNames(sample: Sample): Sample {
  if (!sample.definition.includes("\n")) return sample;
  const named = { ...sample, definition: sample.definition.replace(/(?<=%)\d+\b|^\d+(?=:)/gm, "v$&") };
  const lines = linesOf(named);
  if (lines[0]?.opcode === "") return named;
  const entry = `v${parametersOf(sample).filter((each) => !/%[^\d]/.test(each)).length}`;
  return withBody(named, [readLine(`${entry}:`), ...lines]);
}

/** Deletes instructions. Those of their results that are still used become parameters. */
const cuts: Move = (sample) => {
  const lines = linesOf(sample);
  return rangesOf(lines.filter((line) => !isControl(line))).map((range) => () => {
    const kept = withoutOrphans(
      lines.filter((line) => !range.includes(line)),
      lines,
    );
    const used = usedIn(kept);
    const inputs = range.flatMap(({ results }) => results.filter(({ name }) => used.has(name)));
    return withBody(sample, kept, [
      ...parametersOf(sample),
      ...inputs.map(({ name }) => `${typeOf(name, kept)} ${name}`),
    ]);
  });
};

/** In place of a value: one of its operands, or zero. */
const standIns: Move = (sample) => {
  const lines = linesOf(sample);
  return lines.toReversed().flatMap((line) =>
    line.results.flatMap(({ name }) =>
      [...line.uses, "zeroinitializer"].map((other) => () => {
        const edited = lines.filter((each) => each !== line).map((each) => substituted(each, new Map([[name, other]])));
        return withBody(sample, withoutOrphans(edited, lines));
      }),
    ),
  );
};

/** Stores a value, so that what it went into can go. */
const sinks: Move = (sample) => {
  const lines = linesOf(sample);
  const last = lines.findLast(({ opcode }) => opcode === "ret");
  const end = readLine(last?.text.replace(new RegExp(`^(ret ${TYPE}) .*`), "$1 zeroinitializer") ?? "unreachable");
  return lines.flatMap((line, at) =>
    line.results.map(({ name }) => () => {
      const store = readLine(`store ${typeOf(name, lines)} ${name}, ptr %sink`);
      const kept = withoutOrphans([...lines.slice(0, at + 1), store, end], lines);
      return withBody(sample, kept, [...new Set([...parametersOf(sample), "ptr %sink"])]);
    }),
  );
};

const branches: Move = (sample) => {
  const lines = linesOf(sample);
  const tidy = (edited: readonly Line[]) => () => withBody(sample, withoutOrphans(tidyBlocks(edited, BLOCKS), lines));
  const edits = lines.flatMap(({ opcode, text }, at) => {
    // The cases of a switch are lines of their own.
    const end = opcode === "switch" ? lines.findIndex((line, index) => index >= at && line.text.endsWith("]")) : at;
    const whole = /^(switch|br i1) /.test(text) ? lines.slice(at, end + 1).map((line) => line.text) : [];
    const labels = whole.join().match(/(?<=label )%[-\w.$]+/g) ?? [];
    return labels.map((label) => tidy(lines.toSpliced(at, whole.length, readLine(BLOCKS.jumpTo(label)))));
  });
  return [tidy(lines), ...edits];
};

const withoutParameters: Move = (sample) => {
  const [lines, parameters] = [linesOf(sample), parametersOf(sample)];
  const used = usedIn(lines);
  const unused = parameters.filter((each) => !used.has(each.split(" ").at(-1)!));
  return rangesOf(unused).map(
    (range) => () =>
      withBody(
        sample,
        lines,
        parameters.filter((each) => !range.includes(each)),
      ),
  );
};

export const IR_MOVES: readonly Move[] = [branches, cuts, sinks, standIns, withoutParameters];
