// Which register class a pattern means where it does not say. The choices are LLVM's, since they show in its output.

import { memoized } from "../../../support/memoized.ts";
import type { RegisterClass } from "../../target/data.ts";
import { classForBank, type DagInfo } from "../patterns/dag-info.ts";
import type { PatternNode } from "../patterns/tree.ts";
import type { ValueType } from "../patterns/value-types.ts";

import type { ImportContext } from "./context.ts";

/** Classes for a register and for its part at some sub-register index. */
export interface ClassPair {
  readonly whole: string;
  readonly part: string;
}

export interface ClassQueries {
  /** The largest subclass that has the index, with a class for what lies there. */
  split(registerClass: string, index: string): ClassPair | undefined;
  /** The largest allocatable class of this type that has the index. */
  withSubRegister(type: ValueType, index: string): string | undefined;
  /** The smallest class that holds a physical register with this type. */
  ofRegister(register: string, type: ValueType): string | undefined;
}

export function classQueries({ description, records, types }: DagInfo): ClassQueries {
  const typeNamed = memoized((name: string) => types.valueType(records.get(name)));

  const split = (own: RegisterClass, index: string): ClassPair | undefined => {
    const largest: number | undefined = own.subClassWithSubRegister[index];
    if (largest === undefined) return undefined;
    const largestFirst = (a: RegisterClass, b: RegisterClass): number =>
      b.members.length - a.members.length || Number(b === own) - Number(a === own);
    const wholes = description.classById(largest).subClasses.map((id) => description.classById(id));
    for (const whole of wholes.sort(largestFirst)) {
      const parts = description.registerClasses
        .filter((part) => part.superRegisterClasses[index]?.includes(whole.id))
        .sort(largestFirst);
      // A class with more registers than `whole` also holds unrelated ones, so it is the last resort.
      const part = parts.find(({ members }) => members.length <= whole.members.length) ?? parts.at(-1);
      if (part) return { whole: whole.name, part: part.name };
    }
    return undefined;
  };
  const splits = memoized((name: string) =>
    memoized((index: string) => split(description.registerClass(name) as RegisterClass, index)),
  );

  // LLVM ignores types that come from a ValueTypeByHwMode here. Only the class's record shows which those are.
  const fixedTypes = memoized((own: RegisterClass): ValueType[] => {
    const isModel = (model: RegisterClass): boolean =>
      !model.isInferred && description.isSubClass(own, model) && model.valueTypes.join() === own.valueTypes.join();
    const model = description.registerClasses.findLast(isModel);
    const listed = model ? records.get(model.name).getRecords("RegTypes") : [];
    return listed.filter((type) => !type.isA("HwModeSelect")).map((type) => types.valueType(type));
  });
  const withSubRegister = memoized((index: string) => {
    const candidates = description.registerClasses
      .flatMap(({ subClassWithSubRegister }) => subClassWithSubRegister[index] ?? [])
      .map((id) => description.classById(id))
      .filter((candidate) => candidate.isAllocatable)
      .sort((a, b) => b.members.length - a.members.length || (a.name < b.name ? -1 : Number(a.name > b.name)));
    return memoized((type: ValueType) => candidates.find((candidate) => fixedTypes(candidate).includes(type))?.name);
  });

  return {
    split: (registerClass, index) => splits(registerClass)(index),
    withSubRegister: (type, index) => withSubRegister(index)(type),
    ofRegister: (name, type) => {
      const register = description.register(name);
      const holds = ({ valueTypes }: RegisterClass): boolean =>
        valueTypes.flat().some((each) => typeNamed(each) === type);
      return register && description.minimalClass(register, holds)?.name;
    },
  };
}

export function leafClass({ head }: PatternNode): string | undefined {
  return head.kind === "leaf" ? head.registerClass : undefined;
}

export function subRegisterIndexAt({ head }: PatternNode): string | undefined {
  return head.kind === "leaf" && head.role === "subRegisterIndex" ? head.name : undefined;
}

/** The class of one result of a result tree's root, in a hardware mode. */
export function classOfResult(cx: ImportContext, node: PatternNode, mode: number, result = 0): string | undefined {
  const { head, children } = node;
  if (head.kind !== "instruction") return leafClass(node);
  if (node.types.length === 0) return undefined;
  switch (head.name) {
    case "REG_SEQUENCE":
      return leafClass(children[0]);
    case "COPY_TO_REGCLASS":
      return leafClass(children[1]);
    case "INSERT_SUBREG":
      return classOfOperand(cx, children[0], mode) ?? classWithIndex(cx, node, mode);
    case "SUBREG_TO_REG":
      return classWithIndex(cx, node, mode);
    case "EXTRACT_SUBREG": {
      const [whole, index] = [classOfOperand(cx, children[0], mode), subRegisterIndexAt(children[1])];
      return cx.has("nestsLikeRoot") ? whole && index && cx.classes.split(whole, index)?.part : whole;
    }
    default:
      return result < head.operands.length ? classForBank(head.operands[result].record) : undefined;
  }
}

/** The same for a node below the root. */
export function classOfOperand(cx: ImportContext, node: PatternNode, mode: number): string | undefined {
  if (!cx.has("nestsLikeRoot")) {
    if (node.head.name === "SUBREG_TO_REG") return undefined;
    if (node.head.name === "EXTRACT_SUBREG") return classWithIndex(cx, node, mode);
  }
  return classOfResult(cx, node, mode);
}

/** A class for the node's type that has the sub-register index in its last operand. */
function classWithIndex(
  { classes }: ImportContext,
  { children, types }: PatternNode,
  mode: number,
): string | undefined {
  const index = subRegisterIndexAt(children[children.length - 1]);
  return index && classes.withSubRegister(types[0].inMode(mode)[0], index);
}
