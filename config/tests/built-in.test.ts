import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { loadTarget } from "../../passes/load/load.ts";
import { BUILT_IN_TARGETS } from "../targets/index.ts";

const load = (triple) => loadTarget({ plugins: BUILT_IN_TARGETS, triple, env: { ...process.env, MIRLIT_TARGETS: "" } });

for (const triple of ["aarch64", "riscv64"]) {
  test(`${triple}: every pattern is imported, and every rule leads to its file`, async () => {
    const rules = await (await load(triple)).rules();
    assert.deepEqual(rules.skipped(), []);
    const files = [...new Set(rules.all().map((rule) => rule.file))];
    assert.ok(files.length > 5 && files.every(existsSync));
  });
}

test("AArch64 numbers its sub-register indices as LLVM's MIR does", async () => {
  const { description } = await load("arm64-apple-ios");
  assert.deepEqual(
    ["bsub", "dsub", "sub_32"].map((name) => description.subRegisterIndex(name).id),
    [1, 3, 20],
  );
});

test("one RISC-V description serves both widths", async () => {
  const targets = await Promise.all(["riscv32", "riscv64"].map(load));
  const [{ description }] = targets;
  assert.equal(description, targets[1].description);
  const sizes = targets.map((target) =>
    description.classSize(description.registerClass("gpr"), target.subtarget().hardwareMode),
  );
  assert.deepEqual(sizes, [32, 64]);
});

test("AMDGPU has runs of registers, and the features of its processors", async () => {
  const target = await load("amdgcn-amd-amdhsa");
  assert.equal(target.description.register("vgpr1_vgpr2_vgpr3").subRegisters.sub2, "VGPR3");
  assert.deepEqual(
    ["tahiti", "fiji"].map((cpu) => target.subtarget({ cpu }).has("16-bit-insts")),
    [false, true],
  );
});

for (const [triple, cpu, on, off] of [
  ["aarch64", "ampere1", ["neon", "lse", "fullfp16"], ["cssc"]],
  ["aarch64", "ampere1b", ["cssc", "mte"], ["sve"]],
  ["riscv32", "sifive-e76", ["32bit", "m", "f"], ["d"]],
  ["riscv64", "sifive-p670", ["v", "zbb", "lui-addi-fusion"], ["zfh"]],
  ["aarch64", "cortex-a72", ["fuse-literals"], ["avoid-ldapur"]],
  ["amdgcn", "gfx942", ["gfx90a-insts", "architected-flat-scratch"], ["mad-mac-f32-insts"]],
  ["amdgcn", "gfx1030", ["gfx10-3-insts", "wavefrontsize32"], ["gfx11-insts"]],
] as const) {
  test(`${triple} has the processor ${cpu}`, async () => {
    const { warnings, features } = (await load(triple)).subtarget({ cpu });
    assert.deepEqual([warnings, [...on, ...off].filter((name) => features.has(name))], [[], on]);
  });
}

test("RISC-V refuses a processor of the other width", async () => {
  const [rv32, rv64] = await Promise.all(["riscv32", "riscv64"].map(load));
  assert.throws(() => rv32.subtarget({ cpu: "sifive-u74" }), /RV32 target requires an RV32 CPU; use -mtriple=riscv64/);
  assert.throws(() => rv64.subtarget({ cpu: "sifive-e31" }), /RV64 target requires an RV64 CPU; use -mtriple=riscv32/);
});

test("a triple with no built-in description says how to load one", async () => {
  await assert.rejects(load("x86_64"), /built-in targets are AArch64, RISCV, AMDGPU; -llvm-src/);
});
