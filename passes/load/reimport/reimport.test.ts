import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { amendedImportText, fullImportText } from "../../../conformance/checks/reimport.ts";
import { folderWith } from "../../../runner/runner.testkit.ts";
import { Random } from "../../../support/random.ts";
import { TOY_TARGET } from "../../rules/import/import.testkit.ts";
import { loadTarget } from "../load.ts";
import { chooseTriple, locate } from "../locate.ts";

const ROOT = `${TOY_TARGET}
def Fast : Predicate<"true">;
def LOAD : I<(outs GPR:$d), (ins GPR:$a)>;
def OR : I<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(set GPR:$d, (or (abs GPR:$a), GPR:$b))]>;
let hasSideEffects = false, mayLoad = false, mayStore = false in {
  def SAFE1 : I<(outs GPR:$d), (ins GPR:$a)>;
  def SAFE2 : I<(outs GPR:$d), (ins GPR:$a, GPR:$b)>;
}
include "patterns.td"
def : Pat<(ctpop GPR:$a), (SAFE1 $a)>;
def Last : Pat<(ctlz GPR:$a), (SAFE1 $a)>;
`;

const unary = (node, result = "SAFE1") => `def : Pat<(${node} GPR:$a), (${result} $a)>;`;
const COMMUTED = ["(abs GPR:$a), GPR:$b", "GPR:$b, (abs GPR:$a)"];
const binary = (node, operands) => `def : Pat<(${node} ${operands}), (SAFE2 $a, $b)>;`;

const START = `${unary("abs")}
defvar boost = 1;
class Unary<SDNode op> : Pat<(op GPR:$a), (SAFE1 $a)>;
multiclass Both<SDNode op> {
  ${unary("op", '!cast<Instruction>("SAFE" # 1)')}
  let AddedComplexity = boost in ${unary("op")}
}
defm : Both<bswap>;
${unary("bitreverse")}
let Predicates = [Fast] in {
  ${binary("add", COMMUTED[0])}
  def : Unary<abs>;
}
defm : Both<cttz>;
${binary("add", COMMUTED[0])}
${binary("add", COMMUTED[1])}
${unary("load", "LOAD")}
${unary("abs", "LOAD")}
`;

/** Imports `start` in full. The function that it gives edits that, and says whether the edit was imported alone. */
async function edited(start = START) {
  const folder = folderWith({ "Toy.td": ROOT, "patterns.td": start });
  const [source, env] = [{ td: join(folder, "Toy.td"), dataLayout: "e" }, { MIRLIT_CACHE: join(folder, "cache") }];
  const load = () => loadTarget({ plugins: [], triple: "toy", source, env });
  await (await load()).rules();
  const location = locate(chooseTriple("toy"), source, undefined, []);
  const edit = async (text) => {
    writeFileSync(join(folder, "patterns.td"), text);
    const amended = await amendedImportText(location, env);
    if (amended !== undefined) assert.equal(amended, await fullImportText(location), text);
    return amended !== undefined;
  };
  return Object.assign(edit, { load, cache: env.MIRLIT_CACHE });
}

test("edits to patterns are imported alone", async () => {
  const edit = await edited();
  for (const [from, to] of [
    ["bitreverse", "bswap"],
    [`${unary("bitreverse")}\n`, ""],
    ["defvar", "// A comment.\n\ndefvar"],
    ["boost = 1", "boost = 9"],
    ["[Fast]", "[]"],
    [unary("bitreverse"), `let AddedComplexity = 5 in\n${unary("bitreverse")}`],
    // The other defm becomes the first, and takes the names.
    ["defm : Both<bswap>;\n", ""],
    ["(op GPR:$a), (SAFE1 $a)>;\nmulti", "(op (abs GPR:$a)), (SAFE1 $a)>;\nmulti"],
    // The variant that this covered comes back.
    [`${binary("add", COMMUTED[1])}\n`, ""],
  ]) {
    assert.ok(START.includes(from));
    assert.ok(await edit(START.replace(from, () => to)), `${from} to ${to}`);
  }
});

test("other edits, and errors, are left to a full import", async () => {
  const edit = await edited();
  for (const text of [
    `${START}def NEW : I<(outs), (ins)>;\n`,
    `${START}def Named : Pat<(abs GPR:$a), (SAFE1 $a)>;\n`,
    // It changes what the other patterns of abs match.
    START + unary("cttz").replace(">;", ">, GINodeEquiv<G_CTLZ, abs>;"),
    // LOAD no longer loads.
    START.replace(unary("load", "LOAD"), ""),
    // It covers a variant of an instruction's pattern.
    START + binary("or", COMMUTED[1]),
    `${START}defvar all = !instances<Predicate>();\n`,
    `#ifdef X\n${START}#endif\n`,
    `${START}class I;\n`,
    START.replace("class Unary", "class Other"),
    START + unary("abs", "SAFE2"),
  ])
    assert.equal(await edit(text), false, text);
});

test("a target takes the amended rules, and needs no amendment once the rest of the cache is gone", async () => {
  const edit = await edited();
  const roots = async () =>
    (await (await edit.load()).rules()).rulesForType("G_BITREVERSE", "s32").map(({ line }) => line);
  await edit(`${unary("bitreverse")}\n${START}`);
  assert.deepEqual(await roots(), [1, 10]);
  await edit(`\n${START}`);
  rmSync(edit.cache, { recursive: true });
  assert.deepEqual(await roots(), [10]);
});

test("random edits give what a full import gives", async () => {
  const lines = START.trimEnd().split("\n");
  const more = [
    ...["add", "or", "mul"].flatMap((node) => COMMUTED.map((operands) => binary(node, operands))),
    ...["load", "abs", "ctpop"].flatMap((node) => [unary(node), unary(node, "LOAD"), unary(node, "UN")]),
    "let AddedComplexity = 3 in",
    "let Predicates = [Fast] in",
    "let GISelShouldIgnore = true in",
    "foreach op = [abs, bswap] in",
    "if boost then",
    "defvar boost = 2;",
    'defm "" : Both<abs>;',
    "defm Named : Both<ctlz>;",
    "",
  ];
  const edit = await edited();
  let amended = 0;
  for (let seed = 0; seed < 80; seed++) {
    const random = new Random(seed);
    const text = [...lines];
    for (let count = 1 + random.below(3); count > 0; count--) {
      const added = random.chance(75) ? [random.pick(random.chance(70) ? more : lines)] : [];
      text.splice(random.below(text.length + 1), random.below(2), ...added);
    }
    if (await edit(`${text.join("\n")}\n`)) amended++;
  }
  assert.ok(amended > 25, `only ${amended} edits were imported alone`);
});
