// SelectionDAG's value types, which patterns are written in.
import type { TdRecord } from "../../tablegen/index.ts";

export interface ValueType {
  /** Its place in LLVM's enumeration. */
  readonly order: number;
  readonly name: string;
  /** In bits, and the least size if it is scalable. */
  readonly size: number;
  readonly isScalable: boolean;
  /** These two hold for a vector of such elements too. */
  readonly isInteger: boolean;
  readonly isFloat: boolean;
  /** Set for a vector only. */
  readonly element: ValueType | undefined;
  /** 0 for a scalar. */
  readonly count: number;
}

export function readValueType(record: TdRecord, element: (record: TdRecord) => ValueType): ValueType {
  const isVector = record.findBit("isVector") ?? false;
  return {
    order: record.findInt("Value") ?? record.id,
    name: record.name,
    size: record.getInt("Size"),
    isScalable: Boolean(record.findBit("isScalable") || record.findBit("isRISCVVecTuple")),
    isInteger: record.findBit("isInteger") ?? false,
    isFloat: record.findBit("isFP") ?? false,
    element: isVector ? element(record.getRecord("ElementType")) : undefined,
    count: isVector ? record.getInt("nElem") : 0,
  };
}

/** `iPTR`: an integer as wide as a pointer, whatever that is. */
export const isPointerSized = (type: ValueType): boolean => type.name === "iPTR";
export const isIntegral = (type: ValueType): boolean => type.isInteger || isPointerSized(type);
export const isFloat = (type: ValueType): boolean => type.isFloat;
export const isVector = (type: ValueType): boolean => type.element !== undefined;
export const isScalar = (type: ValueType): boolean => type.element === undefined;
export const scalarOf = (type: ValueType): ValueType => type.element ?? type;

/** As MIR spells it. A vector of one element is a scalar there. */
export function lowLevelType(type: ValueType, withKind = false): string | undefined {
  const { name, size, isInteger, isFloat } = scalarOf(type);
  const kind = !withKind ? "s" : isInteger ? "i" : (/^(bf|ppcf)\d/.exec(name)?.[1] ?? (isFloat ? "f" : "s"));
  if (type.element && (type.count > 1 || type.isScalable)) {
    return `<${type.isScalable ? "vscale x " : ""}${type.count} x ${kind}${size}>`;
  }
  return isInteger || isFloat ? kind + size : undefined;
}
