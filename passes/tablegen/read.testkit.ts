import { SourceFile } from "../../support/source.ts";
import { formatValue, readTableGen } from "./index.ts";

export const readText = (text, options?) => readTableGen(new SourceFile("t.td", text), [], options).records;

/** `name=value` for each named record that has a field `v`, by name. */
export function valuesIn(text) {
  return readText(text)
    .all()
    .filter((record) => !record.isAnonymous && record.has("v"))
    .map((record) => `${record.name}=${formatValue(record.get("v"))}`)
    .toSorted((a, b) => (a < b ? -1 : 1))
    .join(" ");
}
