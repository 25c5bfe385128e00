// Register classes in LLVM's order with their relations, and the banks that cover them.
import { memoized } from "../../../support/memoized.ts";
import type { Records, TdRecord } from "../../tablegen/index.ts";
import { inMode, type RegisterBank, type RegisterClass } from "../data.ts";
import type { BitSet } from "./bit-set.ts";
import { type ClassNode, type ClassSeed, inferClasses, type Sizes } from "./class-inference.ts";
import { collapse, type HardwareModes } from "./modes.ts";
import type { RegisterSets } from "./register-sets.ts";
import type { IndexNode } from "./sub-register-indices.ts";
import type { SubRegisters } from "./sub-registers.ts";

export function describeClasses(
  records: Records,
  modes: HardwareModes,
  sets: RegisterSets,
  subRegisters: SubRegisters,
  outermostFirst: readonly IndexNode[],
): RegisterClass[] {
  const declared = records.derivedFrom("RegisterClass").map(
    (record): ClassSeed => ({
      name: record.name,
      record,
      members: sets.field(record, "MemberList"),
      sizes: modes.map((mode) => sizesOf(record, modes, mode)),
    }),
  );
  const nodes = inferClasses(declared, subRegisters, outermostFirst).sort(compareClasses);
  const ids = new Map(nodes.map((node, id) => [node, id]));
  const subClasses = subClassesOf(nodes);
  const superRegisterClasses = superRegisterClassesOf(nodes);

  const classes: RegisterClass[] = [];
  for (const [id, node] of nodes.entries()) {
    classes.push({
      id,
      name: node.name,
      size: collapse(node.sizes.map((sizes) => sizes.size)),
      spillSize: collapse(node.sizes.map((sizes) => sizes.spillSize)),
      spillAlignment: collapse(node.sizes.map((sizes) => sizes.spillAlignment)),
      ...(node.record ? declaredTraits(node, node.record, modes) : inheritedTraits(node, id, classes)),
      isInferred: !node.record,
      subClasses: subClasses[id],
      subClassWithSubRegister: Object.fromEntries(
        Array.from(node.withSubRegister, ([index, subClass]) => [index.name, ids.get(subClass) as number]),
      ),
      superRegisterClasses: superRegisterClasses[id],
    });
  }
  return classes;
}

/** For each class and index, the classes whose sub-registers at that index all lie in it. */
function superRegisterClassesOf(nodes: readonly ClassNode[]): Record<string, number[]>[] {
  const tables = nodes.map((): Record<string, number[]> => ({}));
  const real = [...nodes.keys()].filter((id) => !nodes[id].isArtificial);
  const holding = memoized((register: number | undefined) =>
    register === undefined ? real : real.filter((id) => nodes[id].set.has(register)),
  );
  const tablesHolding = memoized((set: BitSet) =>
    holding(set.least)
      .filter((id) => nodes[id].set.includes(set))
      .map((id) => tables[id]),
  );
  for (const [id, { images }] of nodes.entries()) {
    for (const [{ name }, { set }] of images) for (const table of tablesHolding(set)) (table[name] ??= []).push(id);
  }
  return tables;
}

function sizesOf(record: TdRecord, modes: HardwareModes, mode: number): Sizes {
  const info = modes.select(record.findRecord("RegInfos"), mode);
  if (info) {
    return {
      size: info.getInt("RegSize"),
      spillSize: info.getInt("SpillSize"),
      spillAlignment: info.getInt("SpillAlignment"),
    };
  }
  const [type] = record.getRecords("RegTypes");
  if (!type) throw record.error("RegTypes list must not be empty!");
  const size = record.getInt("Size") || (modes.valueType(type, mode)?.getInt("Size") ?? 0);
  return { size, spillSize: size, spillAlignment: record.getInt("Alignment") };
}

function compareClasses(a: ClassNode, b: ClassNode): number {
  const [x, y] = [a.sizes[0], b.sizes[0]];
  const bySizes = x.size - y.size || x.spillSize - y.spillSize || x.spillAlignment - y.spillAlignment;
  return bySizes || b.set.size - a.set.size || (a.name < b.name ? -1 : Number(a.name > b.name));
}

/** A subclass has fewer registers, and may keep them in larger slots. */
function hasSubClass(parent: ClassNode, child: ClassNode): boolean {
  const loose = parent.sizes[0];
  const strict = child.sizes[0];
  return (
    !parent.isArtificial &&
    loose.size <= strict.size &&
    loose.spillSize <= strict.spillSize &&
    strict.spillAlignment % loose.spillAlignment === 0 &&
    parent.set.includes(child.set)
  );
}

/** Subclasses come later in the order. An earlier class with the same registers counts only if it is a neighbour. */
function subClassesOf(nodes: readonly ClassNode[]): number[][] {
  const lists: number[][] = [];
  for (let id = nodes.length - 1; id >= 0; id--) {
    const found = new Set([id]);
    for (let later = id + 1; later < nodes.length; later++) {
      if (found.has(later) || !hasSubClass(nodes[id], nodes[later])) continue;
      for (const each of lists[later]) found.add(each);
    }
    for (let earlier = id - 1; earlier >= 0 && hasSubClass(nodes[id], nodes[earlier]); earlier--) found.add(earlier);
    lists[id] = [...found].sort((a, b) => a - b);
  }
  return lists;
}

type Traits = Pick<RegisterClass, "members" | "valueTypes" | "isAllocatable" | "copyCost">;

function declaredTraits(node: ClassNode, record: TdRecord, modes: HardwareModes): Traits {
  const types = record.getRecords("RegTypes");
  return {
    members: node.members.map((register) => register.name),
    valueTypes: collapse(modes.map((mode) => types.flatMap((type) => modes.valueType(type, mode)?.name ?? []))),
    isAllocatable: record.getBit("isAllocatable"),
    copyCost: record.getInt("CopyCost"),
  };
}

/** From the nearest superclass, an allocatable one if there is any. */
function inheritedTraits(node: ClassNode, id: number, earlier: readonly RegisterClass[]): Traits {
  const names = new Set(node.members.map((register) => register.name));
  const parents = earlier.filter((candidate) => candidate.subClasses.includes(id));
  const parent = parents.findLast((candidate) => candidate.isAllocatable) ?? parents.at(-1);
  return {
    members: parent?.members.filter((name) => names.has(name)) ?? [...names],
    valueTypes: parent?.valueTypes ?? [[]],
    isAllocatable: parent?.isAllocatable ?? false,
    copyCost: parent?.copyCost ?? 0,
  };
}

/** A bank covers the classes it lists, their subclasses, and the classes of their sub-registers. */
export function describeBanks(
  records: Records,
  modes: HardwareModes,
  classes: readonly RegisterClass[],
): RegisterBank[] {
  return records.derivedFrom("RegisterBank").map((record, id) => {
    const listed = new Set(record.getRecords("RegisterClasses").map((each) => each.name));
    const whole = new Set(classes.flatMap((each) => (listed.has(each.name) ? each.subClasses : [])));
    const covered = classes.filter(
      (each) =>
        whole.has(each.id) ||
        Object.values(each.superRegisterClasses).some((wider) => wider.some((wide) => whole.has(wide))),
    );
    return {
      id,
      name: record.getString("Name"),
      recordName: record.name,
      classes: covered.map((each) => each.id),
      size: collapse(modes.map((mode) => Math.max(0, ...covered.map((each) => inMode(each.spillSize, mode))))),
    };
  });
}
