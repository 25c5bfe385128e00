// Rules for loads and stores, addresses, and jumps through them.
import {
  hasOddAccessBits,
  type Machine,
  type MemoryRow,
  type Opcode,
  product,
  type RuleBook,
  type RuleList,
  s8,
  s16,
  s32,
  s64,
  sizeInBytes,
  type Type,
} from "mirlit/target";
import { jumpThroughTable, startArgumentList } from "./custom/addresses.ts";
import { bytesIfMisaligned } from "./custom/vectors.ts";
import type { Types } from "./types.ts";

export function defineMemory(rules: RuleBook, types: Types, machine: Machine): void {
  const { word, p0 } = types;
  defineAccesses(rules, types, machine);

  rules.define("G_FRAME_INDEX G_GLOBAL_VALUE G_CONSTANT_POOL G_JUMP_TABLE G_BRINDIRECT").legalFor([p0]);
  rules.define("G_PTR_ADD G_PTRMASK").legalFor([[p0, word]]);
  rules
    .define("G_PTRTOINT")
    .legalFor([[word, p0]])
    .clampScalar(0, word, word);
  rules
    .define("G_INTTOPTR")
    .legalFor([[p0, word]])
    .clampScalar(1, word, word);
  rules.define("G_BRJT").customFor([[p0, word]], jumpThroughTable);

  rules.define("G_MEMCPY G_MEMMOVE G_MEMSET").libcall();
  rules.define("G_DYN_STACKALLOC G_STACKSAVE G_STACKRESTORE").lower();
  rules.define("G_VASTART").customFor([p0], startArgumentList);
  rules
    .define("G_VAARG")
    .clampScalar(0, word, word)
    .lowerFor(product([word, p0], [p0]));
}

function defineAccesses(rules: RuleBook, { word, p0, vectors, pointerVectors }: Types, { subtarget }: Machine): void {
  const row = (value: Type, stored: Type): MemoryRow => [
    value,
    p0,
    stored,
    subtarget.has("unaligned-scalar-mem") ? 1 : sizeInBytes(stored),
  ];
  const upTo = (value: Type): MemoryRow[] =>
    [s8, s16, s32, s64].filter(({ bits }) => bits <= value.bits).map((stored) => row(value, stored));
  const plain = (opcode: Opcode): RuleList =>
    rules
      .define(opcode)
      .legalForMemory([
        ...[s16, s32, word].flatMap(upTo),
        row(p0, word),
        ...(subtarget.has("d") ? [row(s64, s64)] : []),
      ])
      .legalForMemory(vectors.map((type) => [type, p0, type, sizeInBytes(type.element)]))
      .customFor([...vectors, ...pointerVectors], bytesIfMisaligned);

  plain("G_LOAD").widenScalarToNextPow2(0, 8).lowerIf(hasOddAccessBits).clampScalar(0, s16, word).lower();
  plain("G_STORE").clampScalar(0, s16, word).lower();
  rules
    .define("G_SEXTLOAD G_ZEXTLOAD")
    .legalForMemory(upTo(word).slice(0, -1))
    .widenScalarToNextPow2(0)
    .clampScalar(0, word, word)
    .lower();
}
