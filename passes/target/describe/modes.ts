// Hardware modes, and the value types that may depend on them.
import type { Records, TdRecord } from "../../tablegen/index.ts";
import type { ByMode, HardwareMode, ValueType } from "../data.ts";

/** Keeps one value if all modes agree. */
export function collapse<T>(values: readonly T[]): ByMode<T> {
  const first = JSON.stringify(values[0]);
  return values.every((value) => JSON.stringify(value) === first) ? values.slice(0, 1) : values;
}

function conditionOf(mode: TdRecord): string {
  const parts = mode.getRecords("Predicates").map((predicate) => predicate.getString("CondString"));
  return parts
    .filter(Boolean)
    .map((part) => `(${part})`)
    .join(" && ");
}

export class HardwareModes {
  readonly list: readonly HardwareMode[];

  constructor(records: Records) {
    const named = records.derivedFrom("HwMode").filter((mode) => mode.name !== "DefaultMode");
    this.list = [
      { name: "DefaultMode", features: "", condition: "" },
      ...named.map((mode) => ({
        name: mode.name,
        features: mode.findString("Features") ?? "",
        condition: conditionOf(mode),
      })),
    ];
  }

  map<T>(valueIn: (mode: number) => T): T[] {
    return this.list.map((_, mode) => valueIn(mode));
  }

  /** What a HwModeSelect record gives for a mode, or else for the default mode. */
  select(choices: TdRecord | undefined, mode: number): TdRecord | undefined {
    if (!choices) return undefined;
    const names = choices.getRecords("Modes").map((record) => record.name);
    const objects = choices.getRecords("Objects");
    return objects[names.indexOf(this.list[mode].name)] ?? objects[names.indexOf("DefaultMode")];
  }

  valueType(type: TdRecord, mode: number): TdRecord | undefined {
    return type.isA("HwModeSelect") ? this.select(type, mode) : type;
  }
}

export function describeValueTypes(records: Records): ValueType[] {
  return records
    .derivedFrom("ValueType")
    .filter((type) => !type.isA("HwModeSelect"))
    .map((type) => ({
      name: type.name,
      size: type.getInt("Size"),
      kind: type.findBit("isInteger") ? "integer" : type.findBit("isFP") ? "float" : "other",
      ...(type.findBit("isVector") && {
        vector: {
          count: type.getInt("nElem"),
          element: type.getRecord("ElementType").name,
          scalable: type.getBit("isScalable"),
        },
      }),
    }));
}
