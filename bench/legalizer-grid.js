// Compares the built-in legalizer with LLVM's on one function for each generic opcode and each of many types.
// It reaches the opcodes and types that random functions leave out.
import { parseArgs } from "node:util";
import { compare } from "./llc-agreement.js";
import { RANDOM_MACHINES } from "./random-functions.js";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    triple: { type: "string", default: "aarch64" },
    filter: { type: "string", default: "" },
    keep: { type: "string" },
    print: { type: "boolean" },
  },
});
const machine = RANDOM_MACHINES[options.triple];
if (!machine || !(options.print || process.env.LLVM_BIN)) {
  console.error(
    "usage: LLVM_BIN=FOLDER node bench/legalizer-grid.js [--triple T] [--filter REGEX] [--keep FOLDER] [--print] [-- LLC-OPTIONS]",
  );
  process.exit(2);
}

/** `s8`, `p0` or `4xs8`. */
function type(text) {
  const [, lanes = "1", element] = /^(?:(\d+)x)?(\w+)$/.exec(text);
  const [count, width] = [Number(lanes), element === "p0" ? machine.wordBits : Number(element.slice(1))];
  const name = count > 1 ? `<${count} x ${element}>` : element;
  return { text, name, count, width, element, bits: count * width, with: (other) => type(`${count}x${other}`) };
}

const types = (list) => list.split(" ").map(type);
const SCALARS = types("s1 s4 s8 s16 s24 s32 s35 s48 s64 s88 s128 s192 s256");
const VECTORS = types(
  "2xs8 3xs8 4xs8 8xs8 16xs8 32xs8 2xs16 3xs16 4xs16 7xs16 8xs16 16xs16 2xs32 3xs32 4xs32 6xs32 8xs32 2xs64 3xs64 4xs64 2xs128 4xs1 8xs1 16xs1",
);
const POINTERS = types("p0 2xp0 3xp0 4xp0");
const INTEGERS = [...SCALARS, ...VECTORS];
const ANY = [...INTEGERS, ...POINTERS];
const ALL_VECTORS = ANY.filter(({ count }) => count > 1);
const FLOATS = INTEGERS.filter(({ width }) => [16, 32, 64, 128].includes(width));
const MEMORY = types("s8 s16 s32 s64 s128");

const each = (list, second = (first) => first) => list.map((first) => [first, second(first)]);
const pairs = (first, second, test) => first.flatMap((a) => second.filter((b) => test(a, b)).map((b) => [a, b]));
const alike = (first, second, test = () => true) => pairs(first, second, (a, b) => a.count === b.count && test(a, b));
const flag = (of) => of.with("s1");
const lane = (of) => type(of.element);
const prefixed = (prefix, names) => names.replaceAll(/\w+/g, `${prefix}$&`);
const reversedMask = (a, b) =>
  Array.from({ length: a.count }, (_, at) => (2 * b.count - 1 - at * 3 + 600 * b.count) % (2 * b.count));

/**
 * Opcodes, a form, and pairs of types. In a form, `A` and `B` are values of those types, `P` is an address, `W` is a
 * word, and `K` is a constant word.
 */
const ROWS = [
  ["ADD SUB MUL AND OR XOR SDIV UDIV SREM UREM SMULH UMULH SMIN UMAX", "A = A, A", each(INTEGERS)],
  ["SADDSAT SSUBSAT UADDSAT USUBSAT SSHLSAT USHLSAT ROTL ROTR", "A = A, A", each(INTEGERS)],
  ["SDIVREM UDIVREM", "A, A = A, A", each(INTEGERS)],
  ["SHL LSHR ASHR ROTR", "A = A, B", [...each(VECTORS), ...alike(SCALARS, types("s8 s32 s64 s128"))]],
  ["SHL LSHR ASHR ROTL ROTR", "A = A, K", each(SCALARS)],
  ["FSHL FSHR", "A = A, A, A", each(INTEGERS)],
  ["FSHL FSHR", "A = A, A, K", each(SCALARS)],
  ["UADDO SADDO USUBO SSUBO UMULO SMULO", "A, B = A, A", each(INTEGERS, flag)],
  ["UADDE SADDE USUBE SSUBE", "A, B = A, A, B", each(SCALARS, flag)],
  ["ABS BITREVERSE", "A = A", each(INTEGERS)],
  ["BSWAP", "A = A", each(INTEGERS.filter(({ width }) => width % 16 === 0))],
  [
    "CTLZ CTTZ CTPOP CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF",
    "B = A",
    [...each(INTEGERS), ...alike(MEMORY, types("s8 s32 s64"), (a, b) => a.width !== b.width)],
  ],
  ["FREEZE CONSTANT_FOLD_BARRIER", "A = A", each(ANY)],
  ["IMPLICIT_DEF", "A = ", each(ANY)],
  ["SEXT_INREG", "A = A, 3", each(INTEGERS.filter(({ width }) => width > 3))],
  ["SEXT ZEXT ANYEXT", "A = B", alike(INTEGERS, INTEGERS, (a, b) => a.width > b.width)],
  ["TRUNC", "A = B", alike(INTEGERS, INTEGERS, (a, b) => a.width < b.width)],
  ["BITCAST", "A = B", pairs(INTEGERS, INTEGERS, (a, b) => a !== b && a.bits === b.bits)],
  ["ICMP", "B = intpred(ne), A, A", each(ANY, flag)],
  ["ICMP", "B = intpred(slt), A, A", each(ANY, flag)],
  ["SCMP UCMP", "B = A, A", each(INTEGERS, (of) => of.with("s8"))],
  ["SELECT", "A = B, A, A", [...each(ANY, () => type("s1")), ...each(ALL_VECTORS, flag)]],
  ["MERGE_VALUES", "A = B, B", pairs(SCALARS, SCALARS, (a, b) => a.bits === 2 * b.bits)],
  [
    "UNMERGE_VALUES",
    "B, B = A",
    pairs(ANY, ANY, (a, b) => a.bits === 2 * b.bits && (b.count === 1 || a.element === b.element)),
  ],
  ["EXTRACT", "B = A, 8", pairs(SCALARS, SCALARS, (a, b) => a.bits >= b.bits + 8)],
  ["INSERT", "A = A, B, 8", pairs(SCALARS, SCALARS, (a, b) => a.bits >= b.bits + 8)],
  [
    "CONCAT_VECTORS",
    "A = B, B",
    pairs(ALL_VECTORS, ALL_VECTORS, (a, b) => a.element === b.element && a.count === 2 * b.count),
  ],
  ["BUILD_VECTOR", (a) => `A = ${new Array(a.count).fill("B").join(", ")}`, each(ALL_VECTORS, lane)],
  ["EXTRACT_VECTOR_ELT", "B = A, K", each(ALL_VECTORS, lane)],
  ["EXTRACT_VECTOR_ELT", "B = A, W", each(ALL_VECTORS, lane)],
  ["INSERT_VECTOR_ELT", "A = A, B, K", each(ALL_VECTORS, lane)],
  ["INSERT_VECTOR_ELT", "A = A, B, W", each(ALL_VECTORS, lane)],
  [
    "SHUFFLE_VECTOR",
    (a, b) => `A = B, B, shufflemask(${reversedMask(a, b).join(", ")})`,
    pairs(ALL_VECTORS, ALL_VECTORS, (a, b) => a.element === b.element),
  ],
  ["VECTOR_COMPRESS", "A = A, B, A", each(VECTORS, flag)],
  [prefixed("VECREDUCE_", "ADD MUL AND XOR SMIN UMAX"), "B = A", each(VECTORS, lane)],
  [
    prefixed("VECREDUCE_", "FADD FMUL FMIN FMAXIMUM"),
    "B = A",
    each(
      FLOATS.filter(({ count }) => count > 1),
      lane,
    ),
  ],
  [
    "VECREDUCE_SEQ_FADD",
    "B = B, A",
    each(
      FLOATS.filter(({ count }) => count > 1),
      lane,
    ),
  ],
  ["FADD FDIV FREM FPOW FATAN2 FMINNUM FMAXIMUM FCOPYSIGN", "A = A, A", each(FLOATS)],
  ["FMA FMAD", "A = A, A, A", each(FLOATS)],
  ["FNEG FABS FSQRT FCEIL FRINT INTRINSIC_ROUND FSIN FEXP10 FCANONICALIZE", "A = A", each(FLOATS)],
  ["FPOWI FLDEXP", "A = A, B", each(FLOATS, () => type("s32"))],
  ["FCMP", "B = floatpred(ult), A, A", each(FLOATS, flag)],
  ["FCMP", "B = floatpred(one), A, A", each(FLOATS, flag)],
  ["IS_FPCLASS", "B = A, 411", each(FLOATS, flag)],
  ["FPEXT", "A = B", alike(FLOATS, FLOATS, (a, b) => a.width > b.width)],
  ["FPTRUNC", "A = B", alike(FLOATS, FLOATS, (a, b) => a.width < b.width)],
  ["FPTOSI FPTOUI FPTOSI_SAT FPTOUI_SAT", "A = B", alike(INTEGERS, FLOATS)],
  ["SITOFP UITOFP", "A = B", alike(FLOATS, INTEGERS)],
  ["LROUND INTRINSIC_LRINT INTRINSIC_LLRINT", "A = B", alike(types("s32 s64"), FLOATS)],
  ["PTR_ADD", "A = A, B", each(POINTERS, (of) => of.with(`s${machine.wordBits}`))],
  ["PTRTOINT", "B = A", alike(POINTERS, INTEGERS)],
  ["INTTOPTR", "A = B", alike(POINTERS, INTEGERS)],
  ["LOAD", (a) => `A = P :: (load (${a.name}), align 1)`, each(ANY)],
  ["STORE", (a) => ` = A, P :: (store (${a.name}), align 1)`, each(ANY)],
  [
    "LOAD SEXTLOAD ZEXTLOAD",
    (_, b) => `A = P :: (load (${b.name}), align 4)`,
    alike(INTEGERS, INTEGERS, (a, b) => Math.ceil(a.bits / 8) > Math.ceil(b.bits / 8)),
  ],
  ["STORE", (_, b) => ` = A, P :: (store (${b.name}), align 4)`, alike(INTEGERS, INTEGERS, (a, b) => a.bits > b.bits)],
  ["LOAD", (a) => `A = P :: (load acquire (${a.name}))`, each(MEMORY)],
  ["STORE", (a) => ` = A, P :: (store monotonic (${a.name}))`, each(MEMORY)],
  [
    prefixed("ATOMICRMW_", "XCHG ADD SUB AND NAND MIN FADD"),
    (a) => `A = P, A :: (load store acq_rel (${a.name}))`,
    each(MEMORY),
  ],
  [
    "ATOMIC_CMPXCHG_WITH_SUCCESS",
    (a) => `A, B = P, A, A :: (load store release acquire (${a.name}))`,
    each(MEMORY, flag),
  ],
  ["VAARG", "A = P, 16", each([...SCALARS, POINTERS[0]])],
  ["DYN_STACKALLOC", "A = W, 32", each([POINTERS[0]])],
  ["PREFETCH", " = P, 1, 2, 1", each([POINTERS[0]])],
];

/** Loads the sources, and stores the results. Lanes of one bit are bytes in memory. */
function documentOf(name, opcode, form, [a, b]) {
  const [inputs, outputs, word] = machine.arguments;
  const lines = [`%in:_(p0) = COPY ${inputs}`, `%out:_(p0) = COPY ${outputs}`];
  const after = [];
  let count = 0;
  const define = (of, text) => lines.push(`%${count}:_(${of.name}) = ${text}`) && `%${count++}`;
  const inMemory = (of) => (of.count > 1 && of.width === 1 ? of.with("s8") : of);
  const access = (direction, of) => `:: (volatile ${direction} (${of.name}), align 16)`;
  const source = (letter) => {
    if (letter === "P") return "%in";
    const wordType = type(`s${machine.wordBits}`);
    if (letter === "W") return define(wordType, `COPY ${word}`);
    if (letter === "K") return define(wordType, `G_CONSTANT i${machine.wordBits} 1`);
    const of = letter === "A" ? a : b;
    const loaded = define(inMemory(of), `G_LOAD %in ${access("load", inMemory(of))}`);
    return inMemory(of) === of ? loaded : define(of, `G_TRUNC ${loaded}`);
  };
  const result = (letter) => {
    const of = letter === "A" ? a : b;
    const register = `%${count++}`;
    const stored = inMemory(of) === of ? register : `%${count++}`;
    if (stored !== register) after.push(`${stored}:_(${inMemory(of).name}) = G_ZEXT ${register}`);
    after.push(`G_STORE ${stored}, %out ${access("store", inMemory(of))}`);
    return `${register}:_(${of.name})`;
  };
  const [left, right] = (typeof form === "function" ? form(a, b) : form).split(" = ");
  const sources = right.replaceAll(/\b[ABPWK]\b/g, source);
  lines.push(`${left && `${left.replaceAll(/[AB]/g, result)} = `}G_${opcode} ${sources}`, ...after, machine.return);
  const body = lines.map((line) => `    ${line}\n`).join("");
  return `---\nname: ${name}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n    liveins: ${machine.arguments.join(", ")}\n${body}...\n`;
}

const wanted = new RegExp(options.filter);
const documents = ROWS.flatMap(([opcodes, form, rows], index) =>
  opcodes.split(" ").flatMap((opcode) =>
    rows.flatMap((row) => {
      const name = `${opcode}_${row[0].text}_${row[1].text}_${index}`;
      return wanted.test(name) ? [documentOf(name, opcode, form, row)] : [];
    }),
  ),
);

if (options.print) process.stdout.write(documents.join(""));
else compare(options.triple, documents, [`-mtriple=${options.triple}`, "-run-pass=legalizer", ...positionals], options);
