// Moves that shed what stands around a function's instructions: its IR, its attributes, globals and YAML keys.
import { stubOf } from "../../../llc/generated-tests.ts";
import { functionTextOf, type Sample } from "../sample.ts";
import { type Move, rangesOf } from "./move.ts";

const SYMBOL = /[@#!%$](?:"[^"]*"|[-\w.]+)/g;
/** Passes need these, though only an llc with assertions says so. */
const NEEDED_KEY = /^(legalized|regBankSelected|tracksRegLiveness): +true/;

const headingOf = ({ definition }: Sample): string => definition.replace(/\s*\{(\n[^]*| unreachable \})$/, "");
const withText = (sample: Sample, edit: (text: string) => string): Sample => ({
  ...sample,
  definition: edit(sample.definition),
  mir: sample.mir && { keys: sample.mir.keys.map(edit), body: sample.mir.body.map(edit).filter(Boolean) },
});

const withoutMetadata: Move = (sample) =>
  [/^.*(DBG_|#dbg_|@llvm\.dbg\.).*\n?|,? +(debug-location|!dbg) !\d+/gm, /,? ![a-z][\w.]* !\d+/g].map(
    (pattern) => () => withText(sample, (text) => text.replace(pattern, "")),
  );

/** A base alignment is that of the IR value, and so goes with it. */
const IR_REFERENCE =
  / (from|into|on) %ir\.("[^"]*"|[-\w.$]+)( \+ \d+)?|, basealign \d+| \(%ir-block\.[^)]*\)|(?<=\b(?:bb|stack)\.\d+)\.[-\w.$]+|(?<=\{ id: \d+,) name: [^,]+,/g;

const withoutIrBody: Move = (sample) => {
  if (!sample.mir || !sample.definition) return [];
  const detached = withText(sample, (text) => text.replace(IR_REFERENCE, ""));
  return [() => ({ ...detached, definition: `${headingOf(sample)} { unreachable }` })];
};

function reachableGlobals(sample: Sample, keepsUnnamed: boolean): string[] {
  const nameOf = (entry: string): string | undefined =>
    /^(?:declare\b[^@]*|attributes )?([@#!%$](?:"[^"]*"|[-\w.]+))/.exec(entry)?.[1].replace(/^![a-z].*/, "");
  const own = sample.definition + (sample.mir ? functionTextOf(sample).document : "");
  const byName = new Map(sample.globals.map((entry) => [nameOf(entry), entry]));
  const kept = new Set([own, ...sample.globals.filter((entry) => keepsUnnamed && !nameOf(entry))]);
  for (const entry of kept)
    for (const name of entry.match(SYMBOL) ?? []) if (name !== `@${sample.name}`) kept.add(byName.get(name) ?? own);
  return sample.globals.filter((entry) => kept.has(entry));
}

const withoutGlobals: Move = (sample) =>
  [false, true].map((keepsUnnamed) => () => ({ ...sample, globals: reachableGlobals(sample, keepsUnnamed) }));

/** Its signature goes, and then its attributes. */
const plainer: Move = (sample) => {
  if (!sample.mir || !sample.definition.endsWith("{ unreachable }")) return [];
  const groupOf = (name: string): string =>
    sample.globals.find((entry) => entry.startsWith(`attributes ${name} `))?.replace(/.*?\{|\}$/g, "") ?? "";
  const written = /@[^(]*\((?:[^()]|\([^()]*\))*\)(.*)/.exec(headingOf(sample))?.[1] ?? "";
  const attributes = written.replace(/#\d+/g, groupOf).match(/(?:"[^"]*"|\([^)]*\)|[^\s"(])+/g) ?? [];
  const stub = (kept: readonly string[]): Sample => {
    const stubbed = { ...sample, definition: stubOf(sample.name, kept.join(" ")) };
    return { ...stubbed, globals: reachableGlobals(stubbed, true) };
  };
  return [
    () => ({ ...sample, globals: [], definition: "" }),
    ...[...rangesOf(attributes), []].map((range) => () => stub(attributes.filter((each) => !range.includes(each)))),
  ];
};

const withoutKeys: Move = (sample) => {
  const { mir } = sample;
  return rangesOf(mir?.keys.filter((key) => !NEEDED_KEY.test(key)) ?? []).map((range) => () => ({
    ...sample,
    mir: { body: mir!.body, keys: mir!.keys.filter((key) => !range.includes(key)) },
  }));
};

const withoutEarlier: Move = (sample) =>
  rangesOf(sample.earlier ?? []).map((range) => () => ({
    ...sample,
    earlier: sample.earlier!.filter((each) => !range.includes(each)),
  }));

export const MODULE_MOVES: readonly Move[] = [
  withoutEarlier,
  withoutMetadata,
  withoutIrBody,
  withoutKeys,
  withoutGlobals,
  plainer,
];

export function renamed(sample: Sample): Sample {
  const own = new Set([`@${sample.name}`, `@"${sample.name}"`]);
  return {
    ...withText(sample, (text) => text.replace(SYMBOL, (name) => (own.has(name) ? "@test" : name))),
    name: "test",
  };
}
