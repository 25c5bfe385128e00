// TableGen, the importer on a tiny target, and the C++ in patterns.

import { CxxEvaluator } from "../../passes/rules/cxx/evaluator.ts";
import { importRules } from "../../passes/rules/import/import.ts";
import type { Definition } from "../../passes/tablegen/definition.ts";
import { Bits, Dag, formatValue, readTableGen, TdRecord, type Value } from "../../passes/tablegen/index.ts";
import { OPERATORS } from "../../passes/tablegen/operators.ts";
import { formatType } from "../../passes/tablegen/types.ts";
import { describeTarget } from "../../passes/target/describe/describe.ts";
import { TargetDescription } from "../../passes/target/description.ts";
import { readTarget } from "../../passes/target/prelude.ts";
import { NEWEST_RELEASE, OLDEST_RELEASE } from "../../passes/target/releases.ts";
import { parseTriple } from "../../passes/target/triple.ts";
import { packagePath } from "../../support/package.ts";
import { SourceFile } from "../../support/source.ts";
import { checkRoundTrip, ownSeeds, type Subject, textsIn } from "./subject.ts";

/** Values print as llvm-tblgen prints them, and it neither escapes a string nor quotes a record's name. */
function readsBack(value: Value): boolean {
  if (typeof value === "string") return !/["\\\r\n]/.test(value);
  if (Array.isArray(value)) return value.every(readsBack);
  if (value instanceof Bits) return value.bits.length > 0 && value.bits.every((bit) => bit === 0 || bit === 1);
  if (value instanceof TdRecord) return /^[A-Za-z]\w?$/.test(value.name) && !/^i[fn]$/.test(value.name);
  if (!(value instanceof Dag)) return true;
  // After a name, `[` and `{` begin a slice.
  if (Array.isArray(value.args[0]) || value.args[0] instanceof Bits) return false;
  const isPlain = value.operator instanceof TdRecord && value.names.every((name) => /^[A-Za-z_]\w*$/.test(name ?? "x"));
  return isPlain && readsBack([value.operator, ...value.args]);
}

const readText = (text: string) => readTableGen(new SourceFile("t.td", text), []).records;

export const tableGen: Subject = {
  share: 225,
  words: [...OPERATORS.keys()],
  seeds: () => ownSeeds("language.td"),
  attempt(text) {
    const fields = readText(text)
      .all()
      .flatMap((record) =>
        record.fieldNames.map((name) => ({ type: (record as Definition).typeOf(name), value: record.get(name) })),
      );
    const last = fields.at(-1);
    if (!last?.type || !readsBack(last.value)) return true;
    const type = formatType(last.type);
    checkRoundTrip(formatValue(last.value), (printed) => {
      const records = readText(`${text}\ndef Again { ${type} again = ${printed}; }`);
      return formatValue(records.get("Again").get("again"));
    });
    return true;
  },
};

const [{ text: TINY_TARGET }, ...ADDITIONS] = ownSeeds("target.td");

export const importer: Subject = {
  share: 2,
  gentle: true,
  // The target itself is mutated too. An addition follows a sound copy of it.
  seeds: () => [{ text: TINY_TARGET }, ...ADDITIONS.map(({ text }) => ({ text, setting: [TINY_TARGET] }))],
  attempt(text, [target = ""]) {
    const file = new SourceFile("tiny.td", `include "llvm/Target/Target.td"\n${target}${text}`);
    const { records } = readTarget(file, [packagePath("config/targets/prelude")]);
    const release = OLDEST_RELEASE + (text.length % (NEWEST_RELEASE - OLDEST_RELEASE + 1));
    importRules(records, new TargetDescription(describeTarget(records)), { release });
    return true;
  },
};

const FEATURES = [
  { name: "fp", recordName: "fp", field: "HasFP", value: "true", implies: [] },
  { name: "v1", recordName: "v1", field: "Version", value: "V1", implies: ["fp"] },
];
const SITUATION = { subtarget: { triple: parseTriple("toy-linux"), has: (name: string) => name === "fp" } };
const CONDITIONS = {
  enumerations: { Version: ["V0", "V1", "V2"] },
  definitions: { "isAtLeast(version)": "Version >= version", loops: "loops()" },
};
const CONSTANTS = [
  ["int64_t", { width: 32, bits: 0xffff_fffen }],
  ["APInt", { width: 128, bits: 1n << 100n }],
  ["APInt", { width: 1, bits: 1n }],
  ["APFloat", { format: "float", bits: 0x3f80_0000n }],
] as const;
const USES_PER_EVALUATOR = 1000;
let evaluator: CxxEvaluator;
let uses = 0;

export const cxx: Subject = {
  share: 230,
  seeds() {
    const builtIn = textsIn([packagePath("config/targets")], ".td").join("");
    const snippets = new Set(builtIn.match(/(?<=\[\{).{1,200}?(?=\}\])/gs));
    return [...ownSeeds("snippets.cpp"), ...[...snippets].map((text) => ({ text }))];
  },
  attempt(code) {
    // An evaluator remembers all that it has parsed.
    if (uses++ % USES_PER_EVALUATOR === 0) evaluator = new CxxEvaluator(FEATURES, CONDITIONS);
    if (!evaluator.syntax(code).known) return false;
    const [input, constant] = CONSTANTS[code.length % CONSTANTS.length];
    evaluator.whyUnsupported(code);
    evaluator.whyConditionUnsupported(code);
    evaluator.constantsIn(code);
    evaluator.immediate({ code, input }, constant, SITUATION);
    evaluator.transform(code, constant, SITUATION);
    return true;
  },
};
