import assert from "node:assert/strict";
import { test } from "node:test";
import { pointer, s8, s16, s32, s64, scalableVector, scalar, vector } from "../../target/types.ts";
import { RuleBook, showDecision } from "./rule-book.ts";

const newBook = () => new RuleBook({ instruction: () => ({}) } as never);

/** `action type` for a query on one list. */
function decide(add, types, memory = []) {
  const book = newBook();
  add(book.define("G_ADD"));
  const { action, type, rule } = book.decide({ opcode: "G_ADD", types, memory });
  return rule?.change ? `${action} ${type.name}` : action;
}

test("the first rule that matches decides, and with none the instruction is unsupported", () => {
  const add = (list) => list.legalFor([s32]).widenScalarToNextPow2(0).clampScalar(0, s32, s32);
  assert.equal(decide(add, [s32]), "legal");
  assert.equal(decide(add, [scalar(33)]), "widenScalar s64");
  assert.equal(decide(add, [s64]), "narrowScalar s32");
  assert.equal(decide(add, [s8]), "widenScalar s32");
  assert.equal(decide(add, [vector(2, s8)]), "unsupported");
});

test("a row is matched from type 0 on", () => {
  const add = (list) => list.legalFor([[s32, s64], s16]).lower();
  assert.equal(decide(add, [s32, s64]), "legal");
  assert.equal(decide(add, [s64, s32]), "lower");
  assert.equal(decide(add, [s16, s8]), "legal");
});

test("bounds on elements apply to fixed vectors of their own element", () => {
  const add = (list) => list.clampElements(0, vector(4, s16), vector(8, s16)).maxElements(0, s64);
  assert.equal(decide(add, [vector(3, s16)]), "moreElements <4 x s16>");
  assert.equal(decide(add, [vector(9, s16)]), "fewerElements <8 x s16>");
  assert.equal(decide(add, [vector(2, s64)]), "fewerElements s64");
  assert.equal(decide(add, [vector(9, s8)]), "unsupported");
  assert.equal(decide(add, [scalableVector(16, s16)]), "unsupported");
});

test("decisions on memory are kept apart by size and alignment", () => {
  const p0 = pointer(0, 64);
  const book = newBook();
  book
    .define("G_LOAD")
    .legalForMemory([[s32, p0, s16, 2]])
    .lower();
  const actionOf = (type, align) =>
    book.decide({ opcode: "G_LOAD", types: [s32, p0], memory: [{ type, align }] }).action;
  assert.deepEqual([actionOf(s16, 4), actionOf(s16, 1), actionOf(s8, 4)], ["legal", "lower", "lower"]);
});

test("adjustments go first for their own opcode, not for those that share its list", () => {
  const [book, adjustments] = [newBook(), newBook()];
  book.define("G_ADD G_SUB").legal();
  adjustments.define("G_ADD").lowerFor([s64]);
  book.putFirst(adjustments);
  assert.deepEqual(
    [book.actionFor("G_ADD", s64), book.actionFor("G_ADD", s32), book.actionFor("G_SUB", s64)],
    ["lower", "legal", "legal"],
  );
});

test("a decision names its rule", () => {
  const book = newBook();
  book
    .define("G_SHL")
    .legalFor([[s32, s32]])
    .minScalar(1, s32);
  const shown = (...types) => showDecision(book.decide({ opcode: "G_SHL", types, memory: [] }));
  assert.equal(shown(s32, s8), "G_SHL s32, s8: widenScalar type 1 to s32, by rule 2: minScalar(1, s32)");
  assert.equal(shown(s32, s64), "G_SHL s32, s64: unsupported, as no rule matches");
});

test("an opcode has one list, and a rule must give a type", () => {
  const book = newBook();
  book.define("G_ADD").widenScalarIf(
    () => true,
    0,
    () => 64 as never,
  );
  assert.throws(() => book.define("G_SUB G_ADD"), /rules of G_ADD are defined twice/);
  assert.throws(() => book.actionFor("G_ADD", s8), /rule 1 of G_ADD gives no type for G_ADD s8/);
});

test("an empty list of opcodes defines nothing", () => {
  const book = newBook();
  book.define().legal();
  assert.equal(book.actionFor("G_ADD", s32), "unsupported");
});
