import type { Records, TdRecord } from "../../tablegen/index.ts";
import type { Intrinsic } from "../data.ts";

export function describeIntrinsics(records: Records): Intrinsic[] {
  return records.derivedFrom("Intrinsic").map(describeIntrinsic);
}

export function describeIntrinsic(record: TdRecord): Intrinsic {
  const properties = record.getRecords("IntrProperties");
  const has = (name: string): boolean => properties.some((property) => property.name === name);
  const results = record.getRecords("RetTypes");
  const parameters = record.getRecords("ParamTypes");
  return {
    name: record.getString("LLVMName") || `llvm.${record.name.slice("int_".length).replaceAll("_", ".")}`,
    targetPrefix: record.getString("TargetPrefix"),
    results: results.map(typeName),
    parameters: parameters.map(typeName),
    isOverloaded: [...results, ...parameters].some((type) => type.getRecord("VT").getBit("isOverloaded")),
    // Attribute positions count the result as 0.
    immediateParameters: properties.flatMap((each) => (each.isA("ImmArg") ? [each.getInt("ArgNo") - 1] : [])),
    mayLoad: !has("IntrNoMem") && !has("IntrWriteMem"),
    mayStore: !has("IntrNoMem") && !has("IntrReadMem"),
    hasSideEffects: has("IntrHasSideEffects"),
    isCommutative: has("Commutative"),
    isConvergent: has("IntrConvergent"),
  };
}

function typeName(type: TdRecord): string {
  const { name } = type.getRecord("VT");
  return name === "OtherVT" ? "Other" : name;
}
