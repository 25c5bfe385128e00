// The evaluator and the solver must read each term alike, and no rewrite may change a value.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Random } from "../../../support/random.ts";
import { NoMeaningError } from "../hooks.ts";
import { ones } from "../machine/bits.ts";
import { cellOf, termsOf } from "../machine/cell.ts";
import { Fills } from "../opcodes/fills.ts";
import { LANE_RULES } from "../opcodes/index.ts";
import { applyRule } from "../opcodes/lane.ts";
import { chooseSolver, Solver } from "../proof/solver.ts";
import { PRIMITIVES } from "./primitives.ts";
import { scriptOf } from "./smt.ts";
import { TermTable } from "./table.ts";
import { evaluate, partsOf } from "./term.ts";

const place = { cwd: ".", env: process.env };
const solver = new Solver(chooseSolver({ prove: true }, place), place);
after(() => solver.close());

function sample(random, width) {
  const top = 1n << BigInt(width - 1);
  const edges = [0n, 1n, -1n, top, top - 1n, BigInt(random.below(2 * width)), 0x7c00n, 0x7d00n, 0xfe01n];
  return (random.chance(50) ? random.pick(edges) : random.bits(width)) & ones(width);
}

/** Whether the solver can give any of the terms another value than the evaluator has, with the same variables. */
async function canDisagree(terms, roots) {
  const parts = [...partsOf(roots)];
  for (const part of parts) evaluate(part);
  const equations = (list) => list.map((term) => [term, term.value]).map(([term, value]) => term.eq(value));
  const given = equations(parts.filter(({ kind }) => kind === "variable" || kind === "opaque"));
  const claim = terms.all(given).and(terms.all(equations(roots)).not());
  return (await solver.ask(scriptOf(claim, []), { left: 60_000 })).answer !== "unsat";
}

const SOURCE_COUNTS = [
  [/^G_(IMPLICIT_DEF|POISON)/, 0],
  [/(FSH[LR]|BFX|ADDE|SUBE|FMAD?)$/, 3],
  [/(ADD|SUB|MUL|DIV|REM|MIN|MAX|CMP|SH[LR]|ROT|AND|OR$|ABD|AVG|MASK|COPYSIGN|LDEXP|POW|ATAN2)/, 2],
];
const RESULT_WIDTHS = [
  [/TRUNC(_.SAT_.)?$/, (width) => width / 2],
  [/^G_(.|ANY|FP)EXT$/, (width) => 2 * width],
];

for (const [index, [opcode, makers]] of [...LANE_RULES].entries()) {
  test(`both back ends give ${opcode} one meaning`, async () => {
    const [random, terms] = [new Random(index + 1), new TermTable()];
    const roots = [];
    const variable = (width, value = sample(random, width)) => Object.assign(terms.variable(width), { value });
    const mask = (width) => variable(width, random.chance(25) ? sample(random, width) : 0n);
    for (let round = 0; round < 6; round++) {
      const [from, isBefore] = [[16, 32, 24][round % 3], round % 2 === 0];
      const width = RESULT_WIDTHS.find(([names]) => names.test(opcode) && !/INTRINSIC/.test(opcode))?.[1](from) ?? from;
      const count = SOURCE_COUNTS.find(([names]) => names.test(opcode))?.[1] ?? 1;
      const sources = Array.from({ length: count }, () =>
        cellOf(variable(from), isBefore ? mask(from) : undefined, mask(from)),
      );
      const keep = (term) => void roots.push(term);
      const op = {
        terms,
        isBefore,
        site: { opcode },
        fills: new Fills(variable),
        allow: () => variable(1),
        require: keep,
        overstate: keep,
      };
      const flags = round < 3 ? 0 : random.next() & 0x3fffff;
      const lane = {
        terms,
        width,
        sourceWidths: sources.map(() => from),
        flags,
        truth: random.pick([1n, -1n]),
        immediate: random.pick([1, 4, 8]),
        predicate: random.pick(opcode === "G_ICMP" ? ["eq", "ugt", "sle"] : ["oeq", "ult", "one", "uno"]),
        denormals: () => ({ flushes: variable(1), keepsSign: true }),
        choice: () => variable(1),
      };
      try {
        for (const make of makers) roots.push(...termsOf(applyRule(op, make(lane), sources, flags)));
      } catch (error) {
        // There is no float of 24 bits, nor of 8.
        if (!(error instanceof NoMeaningError)) throw error;
      }
    }
    assert.ok(roots.length >= 6);
    assert.equal(await canDisagree(terms, roots), false);
  });
}

test("random terms keep their value through rewrites, and in the solver", async () => {
  const [random, terms] = [new Random(1), new TermTable()];
  const BINARY = Object.keys(PRIMITIVES).filter((name) => !/ite|concat|extract|sext/.test(name));
  const expected = new Map();
  const leaves = new Map();
  const apply = (kind, width, operands, start = 0) => {
    const term = terms.make(
      kind,
      width,
      operands.map(([each]) => each),
      start,
    );
    const compute = PRIMITIVES[kind].compute({ width, widths: operands.map(([each]) => each.width), start });
    const value = compute(...operands.map(([, each]) => each));
    expected.set(term, [...(expected.get(term) ?? []), value]);
    return [term, value];
  };
  function build(width, depth) {
    if (depth === 0 || random.chance(10)) {
      if (!leaves.has(width)) leaves.set(width, Object.assign(terms.variable(width), { value: sample(random, width) }));
      const leaf = random.chance(50) ? leaves.get(width) : terms.constant(width, sample(random, width));
      return [leaf, leaf.value];
    }
    const [sub, part] = [(bits) => build(bits, depth - 1), 1 + random.below(Math.max(width - 1, 1))];
    const kind = random.pick([random.pick(BINARY), random.pick(BINARY), "add", "ite", "extract", "concat", "sext"]);
    if (kind === "ite") return apply(kind, width, [sub(1), sub(width), sub(width)]);
    if (kind === "extract") return apply(kind, width, [sub(width + part)], random.below(part + 1));
    if (kind === "concat") return width > 1 ? apply(kind, width, [sub(width - part), sub(part)]) : sub(1);
    if (kind === "sext") return width > 1 ? apply(kind, width, [sub(random.pick([1, part]))]) : sub(1);
    if (kind === "eq" || kind === "ult") return width > 1 ? sub(width) : apply(kind, 1, [sub(4), sub(4)]);
    return apply(kind, width, [sub(width), sub(width)]);
  }
  const roots = Array.from({ length: 1500 }, () => build(random.pick([1, 1, 4, 8]), 4)[0]);
  for (const term of partsOf(expected.keys())) evaluate(term);
  for (const [term, values] of expected) for (const value of values) assert.equal(term.value, value, term.kind);
  assert.equal(await canDisagree(terms, roots.slice(0, 500)), false);
});
