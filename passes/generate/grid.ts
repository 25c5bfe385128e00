// One function of generic MIR for each opcode and each of many types. It reaches what random functions leave out.
import { type Opcode, opcodesIn, type Spelled } from "../target/opcode-names.ts";
import { pointer, s1, s8, s32, scalar, sizeInBytes, type Type, vector, withElement } from "../target/types.ts";
import { Dice } from "./dice.ts";
import { Draft, type RandomMachine, type Value } from "./draft.ts";

type Pair = readonly [a: Type, b: Type];
/** In a form, `A` and `B` are values of the pair's types, `P` is an address, `W` a word, and `K` a constant word. */
type Form = string | ((a: Type, b: Type) => string);

const row = <List extends string>(opcodes: Spelled<List>, form: Form, all: readonly Pair[]) =>
  opcodesIn<string>(opcodes).map((opcode) => ({ opcode, form, all }));

const lanes = (bits: number, ...counts: number[]): Type[] => counts.map((count) => vector(count, scalar(bits)));
const SCALARS = [1, 4, 8, 16, 24, 32, 35, 48, 64, 88, 128, 192, 256].map(scalar);
const WHOLE = [8, 16, 32, 64, 128].map(scalar);
// biome-ignore format: a table
const VECTORS = [lanes(8, 2, 3, 4, 8, 16, 32), lanes(16, 2, 3, 4, 7, 8, 16), lanes(32, 2, 3, 4, 6, 8), lanes(64, 2, 3, 4), lanes(128, 2), lanes(1, 4, 8, 16)].flat();
const INTEGERS = [...SCALARS, ...VECTORS];
const FLOATS = INTEGERS.filter(({ element }) => [16, 32, 64, 128].includes(element.bits));

const each = (list: readonly Type[], second = (a: Type): Type => a): Pair[] => list.map((a) => [a, second(a)]);
const pairs = (first: readonly Type[], second: readonly Type[], test: (a: Type, b: Type) => boolean): Pair[] =>
  first.flatMap((a) => second.filter((b) => test(a, b)).map((b): Pair => [a, b]));
const sameCount = (a: Type, b: Type): boolean => a.count === b.count;
const wider = (a: Type, b: Type): boolean => sameCount(a, b) && a.bits > b.bits;
const flag = (type: Type): Type => withElement(type, s1);
const lane = (type: Type): Type => type.element;
const mask = (a: Type, b: Type): number[] => Array.from({ length: a.count }, (_, at) => (1 + at * 3) % (2 * b.count));

function rows(word: Type): ReturnType<typeof row>[] {
  const pointers = [1, 2, 3, 4].map((count) => vector(count, pointer(0, word.bits)));
  const any = [...INTEGERS, ...pointers];
  const allVectors = any.filter(({ count }) => count > 1);
  const floatLanes = each(FLOATS, lane).filter(([a, b]) => a !== b);
  // biome-ignore format: a table
  return [
    row("G_ADD G_SUB G_MUL G_AND G_OR G_XOR G_SDIV G_UDIV G_SREM G_UREM G_SMULH G_UMULH G_SMIN G_UMAX", "A = A, A", each(INTEGERS)),
    row("G_SADDSAT G_SSUBSAT G_UADDSAT G_USUBSAT G_SSHLSAT G_USHLSAT G_ROTL G_ROTR", "A = A, A", each(INTEGERS)),
    row("G_SDIVREM G_UDIVREM", "A, A = A, A", each(INTEGERS)),
    row("G_SHL G_LSHR G_ASHR G_ROTR", "A = A, B", [...each(VECTORS), ...pairs(SCALARS, WHOLE, sameCount)]),
    row("G_SHL G_LSHR G_ASHR G_ROTL G_ROTR", "A = A, K", each(SCALARS)),
    row("G_FSHL G_FSHR", "A = A, A, A", each(INTEGERS)),
    row("G_FSHL G_FSHR", "A = A, A, K", each(SCALARS)),
    row("G_UADDO G_SADDO G_USUBO G_SSUBO G_UMULO G_SMULO", "A, B = A, A", each(INTEGERS, flag)),
    row("G_UADDE G_SADDE G_USUBE G_SSUBE", "A, B = A, A, B", each(SCALARS, flag)),
    row("G_ABS G_BITREVERSE", "A = A", each(INTEGERS)),
    row("G_BSWAP", "A = A", each(INTEGERS.filter(({ element }) => element.bits % 16 === 0))),
    row("G_CTLZ G_CTTZ G_CTPOP G_CTLZ_ZERO_UNDEF G_CTTZ_ZERO_UNDEF", "B = A", [...each(INTEGERS), ...pairs(WHOLE, WHOLE, (a, b) => a !== b)]),
    row("G_FREEZE G_CONSTANT_FOLD_BARRIER", "A = A", each(any)),
    row("G_IMPLICIT_DEF", "A = ", each(any)),
    row("G_SEXT_INREG", "A = A, 3", each(INTEGERS.filter(({ element }) => element.bits > 3))),
    row("G_SEXT G_ZEXT G_ANYEXT", "A = B", pairs(INTEGERS, INTEGERS, wider)),
    row("G_TRUNC", "B = A", pairs(INTEGERS, INTEGERS, wider)),
    row("G_BITCAST", "A = B", pairs(INTEGERS, INTEGERS, (a, b) => a !== b && a.bits === b.bits)),
    ...["ne", "slt"].map((test) => row("G_ICMP", `B = intpred(${test}), A, A`, each(any, flag))),
    row("G_SCMP G_UCMP", "B = A, A", each(INTEGERS, (a) => withElement(a, s8))),
    row("G_SELECT", "A = B, A, A", [...each(any, () => s1), ...each(allVectors, flag)]),
    row("G_MERGE_VALUES", "A = B, B", pairs(SCALARS, SCALARS, (a, b) => a.bits === 2 * b.bits)),
    row("G_UNMERGE_VALUES", "B, B = A", pairs(any, any, (a, b) => a.bits === 2 * b.bits && (b.count === 1 || a.element === b.element))),
    row("G_EXTRACT", "B = A, 8", pairs(SCALARS, SCALARS, (a, b) => a.bits >= b.bits + 8)),
    row("G_INSERT", "A = A, B, 8", pairs(SCALARS, SCALARS, (a, b) => a.bits >= b.bits + 8)),
    row("G_CONCAT_VECTORS", "A = B, B", pairs(allVectors, allVectors, (a, b) => a.element === b.element && a.count === 2 * b.count)),
    row("G_BUILD_VECTOR", (a) => `A = B${", B".repeat(a.count - 1)}`, each(allVectors, lane)),
    ...["K", "W"].map((index) => row("G_EXTRACT_VECTOR_ELT", `B = A, ${index}`, each(allVectors, lane))),
    ...["K", "W"].map((index) => row("G_INSERT_VECTOR_ELT", `A = A, B, ${index}`, each(allVectors, lane))),
    row("G_SHUFFLE_VECTOR", (a, b) => `A = B, B, shufflemask(${mask(a, b).join()})`, pairs(allVectors, allVectors, (a, b) => a.element === b.element)),
    row("G_VECTOR_COMPRESS", "A = A, B, A", each(VECTORS, flag)),
    row("G_VECREDUCE_ADD G_VECREDUCE_MUL G_VECREDUCE_AND G_VECREDUCE_XOR G_VECREDUCE_SMIN G_VECREDUCE_UMAX", "B = A", each(VECTORS, lane)),
    row("G_VECREDUCE_FADD G_VECREDUCE_FMUL G_VECREDUCE_FMIN G_VECREDUCE_FMAXIMUM", "B = A", floatLanes),
    row("G_VECREDUCE_SEQ_FADD", "B = B, A", floatLanes),
    row("G_FADD G_FDIV G_FREM G_FPOW G_FATAN2 G_FMINNUM G_FMAXIMUM G_FCOPYSIGN", "A = A, A", each(FLOATS)),
    row("G_FMA G_FMAD", "A = A, A, A", each(FLOATS)),
    row("G_FNEG G_FABS G_FSQRT G_FCEIL G_FRINT G_INTRINSIC_ROUND G_FSIN G_FEXP10 G_FCANONICALIZE", "A = A", each(FLOATS)),
    row("G_FPOWI G_FLDEXP", "A = A, B", each(FLOATS, () => s32)),
    ...["ult", "one"].map((test) => row("G_FCMP", `B = floatpred(${test}), A, A`, each(FLOATS, flag))),
    row("G_IS_FPCLASS", "B = A, 411", each(FLOATS, flag)),
    row("G_FPEXT", "A = B", pairs(FLOATS, FLOATS, wider)),
    row("G_FPTRUNC", "B = A", pairs(FLOATS, FLOATS, wider)),
    row("G_FPTOSI G_FPTOUI G_FPTOSI_SAT G_FPTOUI_SAT", "A = B", pairs(INTEGERS, FLOATS, sameCount)),
    row("G_SITOFP G_UITOFP", "B = A", pairs(INTEGERS, FLOATS, sameCount)),
    row("G_LROUND G_INTRINSIC_LRINT G_INTRINSIC_LLRINT", "A = B", pairs([32, 64].map(scalar), FLOATS, sameCount)),
    row("G_PTR_ADD", "A = A, B", each(pointers, (a) => withElement(a, word))),
    row("G_PTRTOINT", "B = A", pairs(pointers, INTEGERS, sameCount)),
    row("G_INTTOPTR", "A = B", pairs(pointers, INTEGERS, sameCount)),
    row("G_LOAD", (a) => `A = P :: (load (${a.name}), align 1)`, each(any)),
    row("G_STORE", (a) => ` = A, P :: (store (${a.name}), align 1)`, each(any)),
    row("G_LOAD G_SEXTLOAD G_ZEXTLOAD", (_, b) => `A = P :: (load (${b.name}), align 4)`, pairs(INTEGERS, INTEGERS, (a, b) => sameCount(a, b) && sizeInBytes(a) > sizeInBytes(b))),
    row("G_STORE", (_, b) => ` = A, P :: (store (${b.name}), align 4)`, pairs(INTEGERS, INTEGERS, wider)),
    row("G_LOAD", (a) => `A = P :: (load acquire (${a.name}))`, each(WHOLE)),
    row("G_STORE", (a) => ` = A, P :: (store monotonic (${a.name}))`, each(WHOLE)),
    row("G_ATOMICRMW_XCHG G_ATOMICRMW_ADD G_ATOMICRMW_SUB G_ATOMICRMW_AND G_ATOMICRMW_NAND G_ATOMICRMW_MIN G_ATOMICRMW_FADD", (a) => `A = P, A :: (load store acq_rel (${a.name}))`, each(WHOLE)),
    row("G_ATOMIC_CMPXCHG_WITH_SUCCESS", (a) => `A, B = P, A, A :: (load store release acquire (${a.name}))`, each(WHOLE, flag)),
    row("G_VAARG", "A = P, 16", each([...SCALARS, pointers[0]])),
    row("G_DYN_STACKALLOC", "A = W, 32", each([pointers[0]])),
    row("G_PREFETCH", " = P, 1, 2, 1", each([pointers[0]])),
  ];
}

/** A function that loads the sources, and stores the results. */
function documentOf(index: number, machine: RandomMachine, opcode: Opcode, form: Form, [a, b]: Pair): string {
  const draft = new Draft(new Dice(0), machine, true);
  // Lanes of one bit are bytes in memory.
  const load = (type: Type): Value =>
    type.count > 1 && type.element === s1 ? draft.resized(draft.load(withElement(type, s8)), 1) : draft.load(type);
  const typeOf = (letter: string): Type => (letter === "A" ? a : letter === "B" ? b : draft.word);
  const [results, sources] = (typeof form === "string" ? form : form(a, b)).split(" = ");
  const operands = sources.replaceAll(/\b[ABPWK]\b/g, (letter) =>
    letter === "P" ? "%0" : (letter === "K" ? draft.constant(draft.word, 1) : load(typeOf(letter))).name,
  );
  for (const value of draft.emitAll(results.match(/[AB]/g)?.map(typeOf) ?? [], opcode, operands)) draft.store(value);
  return draft.document(`${opcode}_${a.name}_${b.name}_${index}`.replaceAll(/[<> ]/g, ""));
}

/** MIR documents. A function is named for its opcode, its types and its row. */
export function gridFunctions(machine: RandomMachine, { vectors = true } = {}): string[] {
  const isWanted = ([a, b]: Pair): boolean => vectors || a.count * b.count === 1;
  return rows(scalar(machine.wordBits)).flatMap((own, at) =>
    own.flatMap(({ opcode, form, all }) =>
      all.filter(isWanted).map((pair) => documentOf(at, machine, opcode, form, pair)),
    ),
  );
}
