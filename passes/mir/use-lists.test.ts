import assert from "node:assert/strict";
import { test } from "node:test";
import { Random } from "../../support/random.ts";
import { Block } from "./block.ts";
import { Instruction } from "./instruction.ts";
import { Observers } from "./observer.ts";
import { def, immediate, use } from "./operands.ts";
import { RegisterTable } from "./register-table.ts";

function emptyFunction() {
  const observers = new Observers();
  const fn = { observers, registers: new RegisterTable(observers) };
  const block = new Block(fn, 0);
  let id = 0;
  const add = (operands, name = "G_PHI") =>
    block.insert(new Instruction(fn, id++, { name, operands: [] }, operands, {}));
  return { registers: fn.registers, block, add };
}

const placesOf = (sites) => Array.from(sites, ({ instruction, index }) => `${instruction.id}.${index}`);

test("after any edits, the lists hold just the operands that name each register", () => {
  for (let seed = 0; seed < 20; seed++) {
    const random = new Random(seed);
    const { registers, block, add } = emptyFunction();
    const all = Array.from({ length: 6 }, () => registers.create());
    const operand = () => (random.chance(20) ? immediate(1) : random.pick([def, use, use])(random.pick(all)));
    const operands = () => Array.from({ length: random.below(7) }, operand);
    const edits = [
      () => add(operands(), random.pick(["G_PHI", "DBG_VALUE"])),
      (at) => at.erase(),
      (at, index) => index < at.operands.length && at.setOperand(index, operand()),
      (at, index) => at.spliceOperands(index, random.below(4), operands()),
      () => registers.replaceUses(random.pick(all), random.pick(all)),
    ];
    for (let step = 0; step < 200; step++) {
      const at = random.pick([add(operands()), ...block.instructions()]);
      random.pick(edits)(at, random.below(at.operands.length + 1));
    }
    const sites = block
      .instructions()
      .flatMap((instruction) => instruction.operands.map((each, index) => ({ ...each, instruction, index })));
    for (const register of all) {
      const [defs, uses] = [true, false].map((isDef) =>
        sites.filter((site) => site.register === register && site.isDef === isDef),
      );
      assert.deepEqual(placesOf(registers.defs(register)).sort(), placesOf(defs).sort());
      assert.deepEqual(placesOf(registers.usesWithDebug(register)).sort(), placesOf(uses).sort());
      assert.equal(registers.useCount(register), uses.filter(({ instruction }) => !instruction.isDebug).length);
    }
  }
});

test("a walk goes on when the user that it stands on is erased, and others are made", () => {
  const { registers, add } = emptyFunction();
  const [walked, other] = [registers.create(), registers.create()];
  const users = [0, 1, 2].map(() => add([use(walked)]));
  const seen = [];
  for (const { instruction } of registers.uses(walked)) {
    seen.push(instruction);
    instruction.erase();
    add([use(other), use(other)]);
  }
  assert.deepEqual(seen, users);
});
