// How compiler-rt and libm spell types in the names of their routines. A type that has no routines has no spelling.
import type { Type } from "../../target/types.ts";

type Spelling = (type: Type) => string | undefined;

function byWidth(spellings: Readonly<Record<number, string>>): Spelling {
  return ({ kind, bits }) => (kind === "scalar" ? spellings[bits] : undefined);
}

export const integerMode: Spelling = byWidth({ 32: "si", 64: "di", 128: "ti" });
export const floatMode: Spelling = byWidth({ 32: "sf", 64: "df", 80: "xf", 128: "tf" });
/** Halves are only ever converted. */
export const convertedFloatMode: Spelling = (type) => floatMode(type) ?? byWidth({ 16: "hf" })(type);
export const libmSuffix: Spelling = byWidth({ 32: "f", 64: "", 80: "l", 128: "l" });

/** The parts in a row, unless one is missing. */
export function routineNamed(...parts: readonly (string | undefined)[]): string | undefined {
  return parts.includes(undefined) ? undefined : parts.join("");
}
