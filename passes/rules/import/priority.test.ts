import assert from "node:assert/strict";
import { test } from "node:test";
import { importTd } from "./import.testkit.ts";
import { mergeSort } from "./merge-sort.ts";

test("larger patterns come first, then more specific checks, then earlier IDs", () => {
  const { rules } = importTd(`
    def A_types : Pat<(sub i32:$a, i32:$b), (BIN $a, $b)>;
    def B_banks : Pat<(sub GPR:$a, GPR:$b), (BIN $a, $b)>;
    def C_again : Pat<(sub GPR:$a, GPR:$b), (BIN $b, $a)>;
    def D_anyConstant : Pat<(sub GPR:$a, imm:$b), (IMM $a, imm:$b)>;
    def E_nested : Pat<(sub GPR:$a, (abs GPR:$b)), (BIN $a, $b)>;
    def F_exactConstant : Pat<(sub GPR:$a, 1), (UN $a)>;
    let AddedComplexity = 6 in def G_boosted : Pat<(abs GPR:$a), (UN $a)>;`);
  assert.deepEqual(
    rules.map(({ index, record, complexity }) => `${index} ${record} ${complexity}`),
    [
      "0 G_boosted 9",
      "1 F_exactConstant 8",
      "2 E_nested 6",
      "3 D_anyConstant 6",
      "4 B_banks 3",
      "5 C_again 3",
      "6 A_types 3",
    ],
  );
});

test("instructions are numbered as defined, then patterns by name, then variants", () => {
  const { rules } = importTd(`
    def P10 : Pat<(abs GPR:$a), (UN $a)>;
    def P9 : Pat<(add (abs GPR:$a), GPR:$b), (BIN $a, $b)>;
    def Z : I<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, (bswap GPR:$a))]>;
    def A : I<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, (bitreverse GPR:$a))]>;`);
  assert.deepEqual(
    rules.toSorted((a, b) => a.id - b.id).map(({ record }) => record),
    ["Z", "A", "P9", "P10", "P9"],
  );
});

test("the sort is a stable one at every length", () => {
  for (let length = 0; length < 70; length++) {
    const items = Array.from({ length }, (_, place) => ({ key: (place * 7919 + length) % 5, place }));
    assert.deepEqual(
      mergeSort(items, (a, b) => a.key < b.key),
      items.toSorted((a, b) => a.key - b.key),
    );
  }
});
