import { isWordByte } from "../bytes.ts";

/** 256 entries, 1 for each byte in the set. */
export type ByteSet = Uint8Array;

export type Anchor = "text-start" | "text-end" | "line-start" | "line-end" | "word-start" | "word-end";

export type RegexNode =
  | { readonly kind: "byte"; readonly code: number }
  | { readonly kind: "set"; readonly set: ByteSet }
  | { readonly kind: "anchor"; readonly anchor: Anchor }
  | { readonly kind: "backreference"; readonly group: number }
  | { readonly kind: "group"; readonly group: number; readonly branches: Branches }
  | { readonly kind: "repeat"; readonly body: RegexNode; readonly min: number; readonly max: number };

/** Alternatives, each a sequence. */
export type Branches = readonly (readonly RegexNode[])[];

export interface RegexFlags {
  /** The regex then matches text that has been folded to lower case. */
  readonly ignoreCase: boolean;
  /** `^` and `$` match at each line, and neither `.` nor `[^a]` matches a line feed. */
  readonly isMultiline: boolean;
}

/** Its message is LLVM's reason for refusing the regex. */
export class RegexError extends Error {}

export const LINE_FEED = 0x0a;

export function setOfByte(code: number): ByteSet {
  const set = new Uint8Array(256);
  set[code] = 1;
  return set;
}

export function anchorHolds(anchor: Anchor, text: string, at: number): boolean {
  const before = at === 0 ? LINE_FEED : text.charCodeAt(at - 1);
  const after = at === text.length ? LINE_FEED : text.charCodeAt(at);
  switch (anchor) {
    case "text-start":
      return at === 0;
    case "text-end":
      return at === text.length;
    case "line-start":
      return before === LINE_FEED;
    case "line-end":
      return after === LINE_FEED;
    case "word-start":
      return !isWordByte(before) && isWordByte(after);
    case "word-end":
      return isWordByte(before) && !isWordByte(after);
  }
}
