// `nuw`, `nsw` and `disjoint` speak of the bits that an operation had before it was widened. Whether they still hold
// depends on what the new bits turn out to be, so they are judged once the whole function is legal.
import { lowBits } from "../mir/analysis/bits.ts";
import { sourcesOf } from "../mir/analysis/definitions.ts";
import { maximum } from "../mir/analysis/known-bits.ts";
import { signBitCount } from "../mir/analysis/sign-bits.ts";
import { knownBitsOf, type TrackingOptions } from "../mir/analysis/value-tracker.ts";
import { Flag } from "../mir/flags.ts";
import type { Instruction } from "../mir/instruction.ts";
import { opcodeSet } from "../target/opcode-names.ts";
import type { Decision } from "./rules/rule-book.ts";

const AT_RISK = Flag.NoUnsignedWrap | Flag.NoSignedWrap | Flag.Disjoint;
const WIDENED_WITH_ANY_BITS = opcodeSet("G_ADD G_SUB G_MUL G_OR G_SHL");

export class WidenedFlags {
  #originalWidths: Map<Instruction, number> | undefined;

  record(instruction: Instruction, products: readonly Instruction[], { query, action, typeIndex }: Decision): void {
    if (!(instruction.flags & AT_RISK) || !WIDENED_WITH_ANY_BITS.has(query.opcode)) return;
    const isWidened = action === "widenScalar" && typeIndex === 0;
    const width = this.#originalWidths?.get(instruction) ?? (isWidened ? query.types[0].element.bits : undefined);
    if (width === undefined) return;
    this.#originalWidths ??= new Map();
    for (const heir of [instruction, ...products])
      if (heir.opcode === query.opcode) this.#originalWidths.set(heir, width);
  }

  dropUnproven(options: TrackingOptions): void {
    if (!this.#originalWidths) return;
    for (const [instruction, width] of this.#originalWidths) {
      if (instruction.block)
        instruction.setFlags(instruction.flags & (~AT_RISK | provenFlags(instruction, width, options)));
    }
  }
}

function provenFlags(instruction: Instruction, originalWidth: number, options: TrackingOptions): number {
  const { fn, opcode } = instruction;
  const values = sourcesOf(instruction).slice(0, opcode === "G_SHL" ? 1 : 2);
  const known = values.map((value) => knownBitsOf(fn, value, options));
  const possibleNewOnes = known.map((bits) => maximum(bits) & ~lowBits(originalWidth));
  const areZeroExtended = possibleNewOnes.every((ones) => ones === 0n);
  const areSignExtended = values.every((value) => signBitCount(fn, value, options) > known[0].width - originalWidth);
  // Two values that share no bit are not both negative.
  const areDisjoint = areSignExtended || possibleNewOnes.reduce((both, ones) => both & ones) === 0n;
  return (
    (areZeroExtended ? Flag.NoUnsignedWrap : 0) |
    (areSignExtended ? Flag.NoSignedWrap : 0) |
    (areDisjoint ? Flag.Disjoint : 0)
  );
}
