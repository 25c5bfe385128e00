// Records to a target description.
import { InputError } from "../../../support/diagnostics.ts";
import { Bits, type Records, type TdRecord } from "../../tablegen/index.ts";
import type { DescriptionData, Feature, Processor, Register, RegisterClass, RegisterMask } from "../data.ts";
import { byName } from "../description.ts";
import { describeInstructions } from "./instructions.ts";
import { describeIntrinsics } from "./intrinsics.ts";
import { describeValueTypes, HardwareModes } from "./modes.ts";
import { describeBanks, describeClasses } from "./register-classes.ts";
import { type RegisterNode, RegisterSets } from "./register-sets.ts";
import { inIndexOrder, SubRegisterIndices } from "./sub-register-indices.ts";
import { SubRegisters } from "./sub-registers.ts";

/** `new TargetDescription(describeTarget(records))` answers questions about it. */
export function describeTarget(records: Records): DescriptionData {
  const [target, another] = records.derivedFrom("Target");
  if (!target) throw new InputError("No 'Target' subclasses defined!");
  if (another) throw another.error("Multiple subclasses of Target defined!");

  const modes = new HardwareModes(records);
  const sets = new RegisterSets(records);
  const indices = new SubRegisterIndices(records, modes);
  const subRegisters = new SubRegisters(sets, indices);
  const classes = describeClasses(records, modes, sets, subRegisters, indices.outermostFirst());
  subRegisters.completeCompositions();
  const masks = records.derivedFrom("CalleeSavedRegs").map((record) => describeMask(record, sets, subRegisters));
  return {
    name: target.name,
    hardwareModes: modes.list,
    valueTypes: describeValueTypes(records),
    subRegisterIndices: indices.describe(),
    banks: describeBanks(records, modes, classes),
    features: records.derivedFrom("SubtargetFeature").flatMap(describeFeature).sort(compareByName),
    processors: describeProcessors(records).sort(compareByName),
    registers: byName(describeRegisters(sets, subRegisters, classes)),
    registerClasses: byName(classes),
    registerMasks: byName(masks),
    instructions: byName(describeInstructions(records, target, modes)),
    intrinsics: byName(describeIntrinsics(records)),
  };
}

function compareByName(a: { name: string }, b: { name: string }): number {
  return a.name < b.name ? -1 : 1;
}

function describeRegisters(
  sets: RegisterSets,
  subRegisters: SubRegisters,
  classes: readonly RegisterClass[],
): Register[] {
  const units = subRegisters.units();
  const holders = new Map(sets.registers.map(({ name }) => [name, [] as number[]]));
  for (const { id, members } of classes) for (const member of members) holders.get(member)?.push(id);
  return sets.registers.map((register) => ({
    id: register.id,
    name: register.name,
    asmName: register.asmName,
    encoding: encodingOf(register.record),
    isConstant: register.record.getBit("isConstant"),
    subRegisters: Object.fromEntries(
      inIndexOrder(subRegisters.of(register)).map(([index, part]) => [index.name, part.name]),
    ),
    units: units.get(register) ?? [],
    classes: holders.get(register.name) ?? [],
    dwarfNumbers: register.isTuple
      ? []
      : (register.record.findRecord("DwarfAlias") ?? register.record).getInts("DwarfNumbers"),
  }));
}

/** As in LLVM, a bit that is left unset counts as 0. */
function encodingOf(register: TdRecord): number {
  const value = register.get("HWEncoding");
  if (!(value instanceof Bits)) return register.getInt("HWEncoding");
  return value.bits.reduceRight<number>((sum, bit) => 2 * sum + Number(bit === 1), 0);
}

function describeMask(record: TdRecord, sets: RegisterSets, subRegisters: SubRegisters): RegisterMask {
  const saved = sets.field(record, "SaveList");
  const constants = sets.registers.filter((register) => register.record.getBit("isConstant"));
  const pieces = new Set(
    [...saved, ...sets.field(record, "OtherPreserved"), ...constants].flatMap((register) => [
      register,
      ...subRegisters.of(register).values(),
    ]),
  );
  const survives = (register: RegisterNode): boolean =>
    pieces.has(register) || (register.isCovered && register.parts.length > 0 && register.parts.every(survives));
  return {
    name: record.name,
    saved: saved.map((register) => register.name),
    preserved: sets.registers.filter(survives).map((register) => register.name),
  };
}

function featureNames(record: TdRecord, field: string): string[] {
  return record.getRecords(field).map((feature) => feature.getString("Name"));
}

function describeFeature(record: TdRecord): Feature[] {
  const name = record.getString("Name");
  const field = record.getString("FieldName");
  const implies = featureNames(record, "Implies");
  return name === "" ? [] : [{ name, recordName: record.name, field, value: record.getString("Value"), implies }];
}

function describeProcessors(records: Records): Processor[] {
  const processors = records.derivedFrom("Processor").map(describeProcessor);
  const aliases = records.derivedFrom("ProcessorAlias").flatMap((alias) => {
    const meant = processors.filter(({ name }) => name === alias.getString("Alias"));
    return meant.map((processor) => ({ ...processor, name: alias.getString("Name") }));
  });
  return [...processors, ...aliases];
}

function describeProcessor(record: TdRecord): Processor {
  return {
    name: record.getString("Name"),
    features: featureNames(record, "Features"),
    tuneFeatures: featureNames(record, "TuneFeatures"),
  };
}
