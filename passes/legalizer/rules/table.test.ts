import assert from "node:assert/strict";
import { test } from "node:test";
import { pointer, s8, s16, s32, s64, s128, scalableVector, scalar, vector } from "../../target/types.ts";
import { isVector, pairs, typeIs } from "./query.ts";
import { RuleBook } from "./rule-book.ts";
import * as fit from "./strategies.ts";

/** `action index type` for a query on one entry. */
function decide(entry, ...types) {
  const book = new RuleBook({ instruction: () => ({}) } as never);
  book.table({ G_ADD: entry });
  const { action, typeIndex, type, rule } = book.decide({ opcode: "G_ADD", types, memory: [] });
  return rule?.change ? `${action} ${typeIndex} ${type.name}` : action;
}

test("an entry's keys are tried in one order, however they are written", () => {
  const all = [s8, s16, s32, s64, s128];
  const entry = {
    rest: "lower",
    libcall: all.slice(0, 4),
    custom: [all.slice(0, 3), () => "kept"],
    legal: [s8, typeIs(0, s16)],
    except: fit.where(typeIs(0, s8), "unsupported"),
  };
  assert.deepEqual(
    all.map((type) => decide(entry, type)),
    ["unsupported", "legal", "custom", "libcall", "lower"],
  );
});

test("a strategy aims at the legal types of its own index, unless it is given others", () => {
  const legal = [...pairs([s64, s32], [s8, s16]), [pointer(0, 128), s8]];
  assert.equal(decide({ legal, rest: fit.scalars() }, s8, s8), "widenScalar 0 s32");
  assert.equal(decide({ legal, rest: fit.scalars() }, s128, s8), "narrowScalar 0 s64");
  assert.equal(decide({ legal, rest: fit.at(1, fit.scalars()) }, s32, s64), "narrowScalar 1 s16");
  assert.equal(decide({ legal, rest: fit.scalars(s16, s64) }, s8, s8), "widenScalar 0 s16");
  assert.equal(decide({ legal: [], rest: fit.scalarsInRange() }, s8), "unsupported");
});

test("the three ways with scalars differ on odd sizes", () => {
  const on = (bits) =>
    [fit.scalarsInRange(), fit.scalars(), fit.scalarsEvenly()].map((rest) =>
      decide({ legal: [s32, s64], rest }, scalar(bits)),
    );
  assert.deepEqual(on(40), ["unsupported", "widenScalar 0 s64", "widenScalar 0 s64"]);
  assert.deepEqual(on(88), ["narrowScalar 0 s64", "narrowScalar 0 s64", "widenScalar 0 s128"]);
});

test("vectors aim at the fixed vectors of their own element", () => {
  const legal = [vector(16, s8), vector(8, s8), vector(4, s16), scalableVector(32, s8)];
  assert.equal(decide({ legal, rest: fit.vectors() }, vector(3, s8)), "moreElements 0 <8 x s8>");
  assert.equal(decide({ legal, rest: fit.vectors() }, vector(24, s8)), "fewerElements 0 <16 x s8>");
  assert.equal(decide({ legal, rest: fit.vectors() }, vector(6, s16)), "fewerElements 0 <4 x s16>");
  assert.equal(decide({ legal, rest: fit.vectorsEvenly() }, vector(6, s16)), "moreElements 0 <8 x s16>");
  assert.equal(decide({ legal, rest: fit.vectors() }, vector(4, s32)), "unsupported");
});

test("a condition guards only its own steps, and false is no step", () => {
  const steps = [false, fit.where(isVector(0), fit.promote(s32), "libcall"), "lower"];
  assert.equal(decide(steps, vector(2, s8)), "widenScalar 0 <2 x s32>");
  assert.equal(decide(steps, vector(2, s32)), "libcall");
  assert.equal(decide(steps, s8), "lower");
});

test("mistakes in an entry are errors", () => {
  assert.throws(() => decide({ legl: [s32] }, s32), /no key 'legl'; did you mean 'legal'\?/);
  assert.throws(() => decide({ legal: s32 }, s32), /'legal' expects a list/);
  assert.throws(() => decide({ custom: [[s32]] }, s32), /expects a function that rewrites/);
  assert.throws(() => decide({ custom: () => "kept" }, s32), /'custom' expects a list of two/);
  assert.throws(() => decide({ legal: [isVector] }, s8), /'isVector' must be called/);
  assert.throws(() => decide(fit.where(isVector as never, "legal"), s8), /'isVector' must be called/);
  assert.throws(() => decide({ legal: [[]] }, s8), /expected a list of types/);
  assert.throws(() => decide(fit.atLeast(32 as never), s8), /minScalar expects a type index, then its bound/);
  assert.throws(() => decide("lowr", s32), /a strategy is/);
  assert.throws(() => decide(null, s32), /a strategy is/);
  assert.throws(() => decide([s32], s32), /a strategy is/);
  assert.throws(() => decide({ legal: [s32], rest: fit.scalars }, s8), /a strategy of 'fit' must be called/);
  assert.throws(() => decide(fit.scalars(32 as never), s8), /expected a list of types/);
});
