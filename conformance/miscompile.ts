// Plants in a function the kind of small mistake that a pass makes.
import type { Dice } from "../passes/generate/dice.ts";

/** One of a group may be mistaken for another. */
const SIMILAR = [
  "G_ADD G_SUB G_MUL G_AND G_OR G_XOR",
  "G_SHL G_LSHR G_ASHR",
  "G_ZEXT G_SEXT G_ANYEXT",
  "G_ZEXTLOAD G_SEXTLOAD",
  "G_SDIV G_UDIV G_SREM G_UREM G_UMULH G_SMULH",
  "G_SMIN G_SMAX G_UMIN G_UMAX",
  "G_UADDO G_USUBO G_SADDO G_SSUBO",
  "G_UADDE G_USUBE G_SADDE G_SSUBE",
  "G_CTLZ G_CTTZ G_CTPOP",
  "G_FADD G_FSUB G_FMUL G_FDIV G_FMINNUM G_FMAXNUM",
  "G_FPTOSI G_FPTOUI",
  "G_SITOFP G_UITOFP",
  "eq ne ugt uge ult ule sgt sge slt sle".replaceAll(/\w+/g, "intpred($&)"),
  "oeq ogt oge olt ole one ueq ugt uge ult ule une".replaceAll(/\w+/g, "floatpred($&)"),
].map((words) => words.split(" "));

/** The last two operands of an instruction for which their order matters. */
const ORDERED_OPERANDS =
  /(?<=G_(?:SUB|SHL|[LA]SHR|[SU](?:DIV|REM|SUB\w+)|SELECT|[IF]CMP|FSUB|FDIV|MERGE_VALUES|BUILD_VECTOR)\b.*)(%\w+)(?:\([^()]*\))?, (%\w+)(?:\([^()]*\))?$/;

/** Each gives the changed line, or the same one if it does not apply. */
const MUTATIONS: readonly ((line: string, dice: Dice) => string)[] = [
  (line, dice) =>
    line.replace(/G_CONSTANT i(\d+) (-?\d+)/, (_, width: string, digits: string) => {
      const step = dice.pick([1n, -1n, 1n << BigInt(dice.below(Number(width)))]);
      return `G_CONSTANT i${width} ${BigInt.asIntN(Number(width), BigInt(digits) + step)}`;
    }),
  (line, dice) =>
    line.replace(/\w+pred\(\w+\)|\bG_(?![IF]CMP)\w+/, (word) =>
      dice.pick(SIMILAR.find((group) => group.includes(word)) ?? [word]),
    ),
  (line) => line.replace(ORDERED_OPERANDS, "$2, $1"),
  (line) => line.replace(/G_(?:AND|SEXT_INREG) (%\w+), .*/, "COPY $1"),
  (line, dice) => line.replace(/= (?=G_(ADD|SUB|MUL|SHL) )/, `= ${dice.word("nuw nsw")} `),
  (line) => line.replace(/= (?=G_([LA]SHR|[SU]DIV) )/, "= exact ").replace("= G_OR ", "= disjoint G_OR "),
];

/** Changes one line, if any mutation applies. */
export function mutate(document: string, dice: Dice): string {
  const lines = document.split("\n");
  const candidates = MUTATIONS.map((change) =>
    lines.map((line, at) => ({ at, changed: change(line, dice) })).filter(({ at, changed }) => changed !== lines[at]),
  ).filter(({ length }) => length > 0);
  if (candidates.length === 0) return document;
  const { at, changed } = dice.pick(dice.pick(candidates));
  return lines.with(at, changed).join("\n");
}
