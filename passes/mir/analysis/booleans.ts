import type { Type } from "../../target/types.ts";

/** What a boolean that is wider than a bit holds when it is true. With `undefined`, only its lowest bit counts. */
export type BooleanContent = "one" | "allOnes" | "undefined";

export interface BooleanContents {
  readonly scalar: BooleanContent;
  readonly vector: BooleanContent;
}

export const USUAL_BOOLEANS: BooleanContents = { scalar: "one", vector: "allOnes" };

export function booleanContentOf(contents: BooleanContents, type: Type): BooleanContent {
  return type.kind === "vector" ? contents.vector : contents.scalar;
}
