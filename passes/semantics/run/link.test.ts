import assert from "node:assert/strict";
import { test } from "node:test";
import aarch64 from "../../../config/targets/aarch64/running.ts";
import arm from "../../../config/targets/arm/running.ts";
import riscv from "../../../config/targets/riscv/running.ts";
import { Random } from "../../../support/random.ts";
import { executable, readObject } from "./elf.ts";
import { NotRunError } from "./hooks.ts";
import { link } from "./link.ts";
import { readUnsigned, viewOf, writeUnsigned } from "./words.ts";

const BASE = 0x53_0000;

/** Links instructions against `g`. Each relocation is an instruction's index, a type, an addend and a symbol. */
function linked(target, words, relocations, address = 0x50_1a04) {
  const bytes = Buffer.from(Uint32Array.from(words).buffer);
  const section = {
    name: ".text.f",
    isLoaded: true,
    align: 4,
    bytes,
    relocations: relocations.map(([at, type, addend, symbol = { name: "g", section: 0 }]) => ({
      offset: 4 * at,
      type,
      addend,
      symbol,
    })),
  };
  const object = { wordBytes: 8, isLittle: true, sections: [{ relocations: [] }, section], symbols: [] };
  const image = link(object, BASE, new Map([["g", address]]), target.relocations);
  return image.problems.get(".text.f") ?? words.map((_, at) => image.bytes.readUInt32LE(4 * at));
}

test("AArch64: a page and an offset", () => {
  // adrp x0, g + 4; ldr w0, [x0, #0xa08]
  assert.deepEqual(
    linked(
      aarch64,
      [0x90000000, 0xb9400000],
      [
        [0, 275, 4n],
        [1, 285, 4n],
      ],
    ),
    [0xb0fffe80, 0xb94a0800],
  );
});

test("RISC-V: the high part is rounded, and a low part finds it by its label", () => {
  // auipc a0, 0xfffd2; addi a0, a0, -1532
  const label = { name: "", section: 1, value: 0n };
  assert.deepEqual(
    linked(
      riscv,
      [0x00000517, 0x00050513],
      [
        [0, 23, 0n],
        [1, 24, 0n, label],
      ],
    ),
    [0xfffd2517, 0xa0450513],
  );
});

test("ARM: the instruction holds the addend", () => {
  // movw r0, #0x1a0c; movt r0, #0x50
  assert.deepEqual(
    linked(
      arm,
      [0xe3000008, 0xe3400008],
      [
        [0, 43],
        [1, 44],
      ],
    ),
    [0xe3010a0c, 0xe3400050],
  );
});

test("what cannot be linked is named", () => {
  assert.match(linked(aarch64, [0x10000000], [[0, 274, 0n]], 0x1000_0000), /out of range/);
  assert.match(linked(aarch64, [0], [[0, 9999, 0n]]), /type 9999/);
  assert.match(linked(aarch64, [0], [[0, 275, 0n, { name: "h", section: 0 }]]), /refers to 'h'/);
});

test("a number comes back as it was written, at any size and in either order", () => {
  const random = new Random(1);
  for (let size = 1; size <= 64; size++) {
    for (const isLittle of [true, false]) {
      const [bytes, value] = [Buffer.alloc(size + 2), random.bits(8 * size)];
      writeUnsigned(viewOf(bytes), 1, size, isLittle, value - (1n << BigInt(8 * size)));
      assert.equal(BigInt(`0x${(isLittle ? Buffer.from(bytes).reverse() : bytes).toString("hex")}`), value << 8n);
      assert.equal(readUnsigned(viewOf(bytes), 1, size, isLittle), value);
    }
  }
});

test("a damaged object is refused, and never crashes the reader", () => {
  const kind = { wordBytes: 8, isLittle: false, machine: 183, flags: 5 };
  const [[, header]] = executable(kind, 0, [{ address: BASE, access: "write", size: 8 }]).pieces;
  assert.deepEqual(readObject(header), { ...kind, sections: [], symbols: [] });
  assert.throws(() => readObject(Buffer.from("llc: no such option")), NotRunError);
  const random = new Random(2);
  for (let round = 0; round < 2000; round++) {
    const file = Buffer.concat([header], 400);
    for (let count = 0; count < 12; count++) file[4 + random.below(396)] = random.pick([0, 1, 2, 4, 9, 64, 255]);
    try {
      link(readObject(file), BASE, new Map());
    } catch (error) {
      assert.ok(error instanceof NotRunError, error);
    }
  }
});
