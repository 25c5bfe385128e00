import assert from "node:assert/strict";
import { test } from "node:test";
import { packagePath } from "../../../support/package.ts";
import { SourceFile } from "../../../support/source.ts";
import { TOY_TARGET } from "../../rules/import/import.testkit.ts";
import { TargetDescription } from "../description.ts";
import { readTarget } from "../prelude.ts";
import { createSubtarget } from "../subtarget.ts";
import { parseTriple } from "../triple.ts";
import { describeTarget } from "./describe.ts";

function describe(text = "") {
  const file = new SourceFile("toy.td", `${TOY_TARGET}\n${text}`);
  return new TargetDescription(describeTarget(readTarget(file, [packagePath("config/targets/prelude")]).records));
}

const toy = describe(`
  def Even : RegisterClass<"Toy", [i32], 32, (decimate GPR, 2)>;
  def Early : RegisterClass<"Toy", [i32], 32, (trunc GPR, 2)>;
  def Turned : RegisterClass<"Toy", [f32], 32, (sub (rotl FPR, 1), F2)>;
  let Namespace = "Toy" in { def first : SubRegIndex<32>; def second : SubRegIndex<32, 32>; }
  def Pairs : RegisterClass<"Toy", [f64], 64, (add RegisterTuples<[first, second], [(add FPR), (rotl FPR, 1)]>)>;
  def Saved : CalleeSavedRegs<(add D1, F0)>;

  def Base : SubtargetFeature<"base", "HasBase", "true", "">;
  def More : SubtargetFeature<"more", "HasMore", "true", "", [Base]>;
  def Most : SubtargetFeature<"most", "HasMost", "true", "", [More]>;
  def Quick : SubtargetFeature<"quick", "IsQuick", "true", "">;
  def : ProcessorModel<"big", NoSchedModel, [More], [Quick]>;
  class ProcessorAlias<string name, string meant> { string Name = name; string Alias = meant; }
  def : ProcessorAlias<"large", "big">;
  def Long : HwMode<"+most", []>;
  let RegInfos = RegInfoByHwMode<[DefaultMode, Long], [RegInfo<32, 32, 32>, RegInfo<64, 64, 64>]> in
  def Varying : RegisterClass<"Toy", [i32], 32, (add V0)>;

  let Constraints = "$d = $a,@earlyclobber $e", Defs = [FLAGS] in def TIED : I<(outs GPR:$d, GPR:$e), (ins GPR:$a)>;
  def Address : Operand<i32> { let MIOperandInfo = (ops i32imm:$offset, GPR:$base); }
  let Constraints = "$at.base = $d" in def STEP : I<(outs GPR:$d), (ins (Address $n, $b):$at)>;
  def LOAD : I<(outs GPR:$d), (ins GPR:$at), [(set GPR:$d, (load GPR:$at))]>;`);

test("sub-registers decide what overlaps", () => {
  const [d0, w1, w2] = ["d0", "W1", "w2"].map(toy.register);
  assert.equal(toy.subRegister(d0, toy.subRegisterIndex("high")), w1);
  assert.deepEqual([toy.overlap(d0, w1), toy.overlap(d0, w2)], [true, false]);
});

test("set operators and tuples give the members of a class, in order", () => {
  const members = (name) => toy.registerClass(name).members;
  assert.deepEqual(members("Even"), ["W0", "W2"]);
  assert.deepEqual(members("Turned"), ["F1", "F3", "F0"]);
  assert.deepEqual(members("Pairs"), ["F0_F1", "F1_F2", "F2_F3", "F3_F0"]);
});

test("a sequence takes printf's conversions", () => {
  const target = describe(`
    foreach name = ["R9", "R09", "Ra", "RA"] in def name : Register<name>;
    def Some : RegisterClass<"Toy", [i32], 32,
      (add (sequence "R%i", 9, 9), (sequence "R%02u", 9, 9), (sequence "R%x", 10, 10), (sequence "R%X", 10, 10))>;`);
  assert.deepEqual(target.registerClass("Some").members, ["R9", "R09", "Ra", "RA"]);
});

test("the unset bits of a register's encoding are 0", () => {
  const target = describe('def PART : Register<"part"> { let HWEncoding{3-0} = {1, ?, 1, ?}; }');
  assert.equal(target.register("part").encoding, 0b1010);
});

test("classes are inferred for intersections and for the classes of sub-registers", () => {
  const common = toy.commonSubClass(toy.registerClass("Even"), toy.registerClass("Early"));
  assert.deepEqual([common.members, common.isInferred], [["W0"], true]);
  const wide = toy.matchingSuperClass(
    toy.registerClass("Wide"),
    toy.registerClass("Early"),
    toy.subRegisterIndex("high"),
  );
  assert.deepEqual(wide.members, ["D0"]);
  assert.equal(toy.commonSubClass(toy.registerClass("GPR"), toy.registerClass("FPR")), undefined);
});

test("a bank covers the subclasses of its classes, and no others", () => {
  const banks = ["Even", "FPR"].map((name) => toy.bankOfClass(toy.registerClass(name))?.name);
  assert.deepEqual(banks, ["main", undefined]);
});

test("a call preserves the parts of what is saved", () => {
  assert.deepEqual(toy.registerMask("saved").preserved, ["D1", "F0", "W2", "W3"]);
});

test("an instruction has its constraints, and takes its effects from its pattern", () => {
  const { operands, defCount, implicitDefs } = toy.instruction("TIED");
  assert.deepEqual([defCount, operands[1].isEarlyClobber, operands[2].tiedTo, implicitDefs], [2, true, 0, ["FLAGS"]]);
  assert.equal(toy.instruction("STEP").operands[2].tiedTo, 0);
  assert.deepEqual(toy.instruction("LOAD").flags, { mayLoad: true });
});

const subtarget = (request) => createSubtarget(toy.data, parseTriple("toy"), request);
const featuresOf = (request) => [...subtarget(request).features].sort((a, b) => a.localeCompare(b));

test("a feature turns on what it implies, and turns off what implies it", () => {
  assert.deepEqual(featuresOf({ features: "+most" }), ["base", "more", "most"]);
  assert.deepEqual(featuresOf({ features: "+most,-more" }), ["base"]);
  assert.deepEqual(featuresOf({ features: "-base,+more" }), ["base", "more"]);
});

test("a processor, or its alias, gives features and tuning", () => {
  for (const cpu of ["big", "large"]) assert.deepEqual(featuresOf({ cpu }), ["base", "more", "quick"]);
  assert.deepEqual(featuresOf({ tuneCpu: "big" }), ["quick"]);
});

test("unknown processors and features are ignored with LLVM's warnings", () => {
  assert.deepEqual(subtarget({ cpu: "tiny", features: "+odd" }).warnings, [
    "'tiny' is not a recognized processor for this target (ignoring processor)",
    "'+odd' is not a recognized feature for this target (ignoring feature)",
  ]);
});

test("features choose the hardware mode, and it the size of a class", () => {
  const size = (features) => toy.classSize(toy.registerClass("Varying"), subtarget({ features }).hardwareMode);
  assert.deepEqual([size("+more"), size("+most")], [32, 64]);
});

test("a triple's components are recognized wherever they stand", () => {
  const parts = (text) => {
    const { os, environment, objectFormat } = parseTriple(text);
    return [os, environment, objectFormat];
  };
  assert.deepEqual(parts("aarch64-linux-gnu"), ["linux", "gnu", "elf"]);
  assert.deepEqual(parts("arm64-apple-ios17.0"), ["ios", "unknown", "macho"]);
  assert.deepEqual(parts("aarch64-w64-mingw32"), ["windows", "gnu", "coff"]);
});

test("a second target is refused", () => {
  assert.throws(() => describe("def Two : Target { let InstructionSet = ToyInstructions; }"), /Multiple subclasses/);
});

test("an allocatable class does not give way to another with the same members", () => {
  const twins = describe(`def Alike : RegisterClass<"Toy", [i32], 32, (add GPR)>;`);
  for (const each of ["Alike", "GPR"].map(twins.registerClass)) assert.equal(twins.allocatableClass(each), each);
});
