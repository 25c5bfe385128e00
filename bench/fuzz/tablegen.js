// TableGen, the importer on a tiny target, and the C++ in patterns.
import { FEATURES, situation } from "../../passes/rules/cxx/cxx.testkit.ts";
import { CxxEvaluator } from "../../passes/rules/cxx/evaluator.ts";
import { importRules } from "../../passes/rules/import/import.ts";
import { formatValue } from "../../passes/tablegen/index.ts";
import { OPERATORS } from "../../passes/tablegen/operators.ts";
import { readText } from "../../passes/tablegen/read.testkit.ts";
import { formatType } from "../../passes/tablegen/types.ts";
import { describeTarget } from "../../passes/target/describe/describe.ts";
import { TargetDescription } from "../../passes/target/description.ts";
import { readTarget } from "../../passes/target/prelude.ts";
import { packagePath } from "../../support/package.ts";
import { SourceFile } from "../../support/source.ts";
import { checkRoundTrip, ownSeeds, textsIn } from "./kit.js";

/** Values print as llvm-tblgen prints them, and it neither escapes a string nor quotes a record's name. */
function readsBack(value) {
  if (typeof value === "string") return !/["\\\r\n]/.test(value);
  if (value === null || typeof value !== "object") return true;
  if (Array.isArray(value)) return value.every(readsBack);
  if (value.bits) return value.bits.length > 0 && value.bits.every((bit) => bit === 0 || bit === 1);
  if (!value.args) return /^[A-Za-z]\w?$/.test(value.name) && !/^i[fn]$/.test(value.name);
  // After a name, `[` and `{` begin a slice.
  if (Array.isArray(value.args[0]) || value.args[0]?.bits) return false;
  const isPlain = value.operator?.name && value.names.every((name) => /^[A-Za-z_]\w*$/.test(name ?? "x"));
  return Boolean(isPlain) && readsBack([value.operator, ...value.args]);
}

export const tableGen = {
  share: 225,
  words: [...OPERATORS.keys()],
  seeds: () => ownSeeds("language.td"),
  attempt(text) {
    const fields = readText(text)
      .all()
      .flatMap((record) => record.fieldNames.map((name) => ({ type: record.typeOf(name), value: record.get(name) })));
    const last = fields.at(-1);
    if (!last || !readsBack(last.value)) return true;
    checkRoundTrip(formatValue(last.value), (printed) => {
      const records = readText(`${text}\ndef Again { ${formatType(last.type)} again = ${printed}; }`);
      return formatValue(records.get("Again").get("again"));
    });
    return true;
  },
};

const [{ text: TINY_TARGET }, ...ADDITIONS] = ownSeeds("target.td");

export const importer = {
  share: 2,
  gentle: true,
  // The target itself is mutated too. An addition follows a sound copy of it.
  seeds: () => [{ text: TINY_TARGET, setting: "" }, ...ADDITIONS.map(({ text }) => ({ text, setting: "added" }))],
  attempt(text, setting) {
    const file = new SourceFile("tiny.td", `include "llvm/Target/Target.td"\n${setting && TINY_TARGET}${text}`);
    const { records } = readTarget(file, [packagePath("config/targets/prelude")]);
    importRules(records, new TargetDescription(describeTarget(records)));
    return true;
  },
};

const CONDITIONS = {
  enumerations: { Version: ["V0", "V1", "V2"] },
  definitions: { "isAtLeast(version)": "Version >= version", loops: "loops()" },
};
const CONSTANTS = [
  ["int64_t", { width: 32, bits: 0xffff_fffen }],
  ["APInt", { width: 128, bits: 1n << 100n }],
  ["APInt", { width: 1, bits: 1n }],
  ["APFloat", { format: "float", bits: 0x3f80_0000n }],
];
const USES_PER_EVALUATOR = 1000;
let evaluator;
let uses = 0;

export const cxx = {
  share: 230,
  seeds() {
    const builtIn = textsIn([packagePath("config/targets")], /\.td$/).join("");
    const snippets = new Set(builtIn.match(/(?<=\[\{).{1,200}?(?=\}\])/gs));
    return [...ownSeeds("snippets.cpp"), ...[...snippets].map((text) => ({ text }))];
  },
  attempt(code) {
    // An evaluator remembers all that it has parsed.
    if (uses++ % USES_PER_EVALUATOR === 0) evaluator = new CxxEvaluator(FEATURES, CONDITIONS);
    if (!evaluator.syntax(code).known) return false;
    const [input, constant] = CONSTANTS[code.length % CONSTANTS.length];
    evaluator.whyNot(code);
    evaluator.whyNotCondition(code);
    evaluator.constantsIn(code);
    evaluator.immediate({ code, input }, constant, situation(["fp"]));
    evaluator.transform(code, constant, situation());
    return true;
  },
};
