// Small edits to a .td file, each of a kind that makes a pattern wrong.

export interface Edit {
  readonly kind: keyof typeof MUTATORS;
  readonly file: string;
  readonly offset: number;
  readonly old: string;
  readonly replacement: string;
}

/** Each may stand where another does. */
const FAMILIES = [
  "add sub mul",
  "and or xor",
  "shl srl sra",
  "rotl rotr",
  "sdiv udiv srem urem",
  "mulhs mulhu",
  "smin smax umin umax",
  "saddsat uaddsat ssubsat usubsat",
  "abds abdu",
  "sext zext",
  "ctlz cttz ctpop bswap bitreverse",
  "fadd fsub fmul fdiv",
  "any_fadd any_fsub any_fmul any_fdiv",
  "fneg fabs",
  "fminnum fmaxnum fminimum fmaximum",
  "sint_to_fp uint_to_fp",
  "fp_to_sint fp_to_uint",
  "ADDI ORI XORI ANDI",
  "SLLI SRLI SRAI",
  "SLLIW SRLIW SRAIW",
  "SLT SLTU",
  "SLTI SLTIU",
  "ANDWri ORRWri EORWri",
  "SBFMWri UBFMWri",
  "SBFMXri UBFMXri",
].map((family) => family.split(" "));

type Mutator = readonly [RegExp, (...groups: string[]) => string];

const swapped = (pattern: RegExp): Mutator => [pattern, (_, first, second) => `${second}, ${first}`];

const MUTATORS = {
  "swapped operands": [
    swapped(/((?:\w+\.)*\b[AB]), ((?:\w+\.)*[BC])\b/g),
    swapped(/([\w.]+:\$[ab]), ([\w.]+:\$[bc])\b/g),
  ],
  "another opcode": FAMILIES.map(
    (family): Mutator => [
      new RegExp(`\\b(?<![!"#$])(?:${family.join("|")})\\b`, "g"),
      (word) => family[(family.indexOf(word) + 1) % family.length],
    ],
  ),
  "a wider range": [
    [/(isU?Int<)(\d+)/g, (_, start, bits) => start + (Number(bits) + 1)],
    [/(Imm <=? )(\d+)/g, (_, start, limit) => start + (Number(limit) + 1)],
    [/(Imm >=? )(-?\d+)/g, (_, start, limit) => start + (Number(limit) - 1)],
    [/Imm != -?\d+ && /g, () => ""],
    [/(Within<[\w.]+, [^,]+, )([^>]+)/g, (_, start, high) => `${start}!add(${high}, 1)`],
    [/(Within<[\w.]+, )([^,]+)/g, (_, start, low) => `${start}!sub(${low}, 1)`],
  ],
} satisfies Record<string, readonly Mutator[]>;

export function editsOf(file: string, text: string): Edit[] {
  const code = text.replace(/\/\/.*/g, (comment) => " ".repeat(comment.length));
  return Object.entries(MUTATORS).flatMap(([kind, mutators]) =>
    (mutators as readonly Mutator[]).flatMap(([pattern, change]) =>
      Array.from(code.matchAll(pattern), (match) => ({
        kind: kind as Edit["kind"],
        file,
        offset: match.index,
        old: match[0],
        replacement: change(...match),
      })),
    ),
  );
}

export const applied = (text: string, { offset, old, replacement }: Edit): string =>
  text.slice(0, offset) + replacement + text.slice(offset + old.length);
