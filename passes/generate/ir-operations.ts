// The operations of LLVM IR with the types to try them on, and a function for each.

const words = (text: string): string[] => text.split(" ");
export const vectorTypes = (text: string): string[] => words(text).map((shape) => `<${shape.replace("x", " x ")}>`);

const INTEGERS = words("i8 i16 i32 i64 i128");
const FLOATS = words("half float double fp128");
const INTEGER_VECTORS = vectorTypes("4xi8 8xi8 16xi8 2xi16 4xi16 8xi16 2xi32 3xi32 4xi32 8xi32 1xi64 2xi64");
const FLOAT_VECTORS = vectorTypes("4xhalf 8xhalf 2xfloat 3xfloat 4xfloat 2xdouble 4xdouble");
const ANY_INTEGER = [...INTEGERS, ...INTEGER_VECTORS];
const ANY_FLOAT = [...FLOATS, ...FLOAT_VECTORS];

export const elementOf = (type: string): string => /x (\w+)>/.exec(type)?.[1] ?? type;
export const withElement = (type: string, element: string): string => type.replace(/\w+(?=>?$)/, element);
export const splat = (type: string, value: string | number): string =>
  type.startsWith("<") ? `splat (${elementOf(type)} ${value})` : String(value);

type Row = readonly [types: readonly string[], names: string, ...forms: string[]];

/**
 * Types, names, and the forms in which `#` stands for each name. `T` is the type, `T:i1` the same shape of `i1`, `E` the
 * element, and `K` a constant. `%a`, `%b` and `%c` have type `T`, `%n` is an `i32`, and `%p` and `%out` are addresses.
 */
// biome-ignore format: a table
const ROWS: readonly Row[] = [
  [ANY_INTEGER, "add sub and or xor mul sdiv urem ashr lshr shl", "T = # T %a, %b", "T = # T %a, K"],
  [ANY_INTEGER, "smin umax sadd.sat usub.sat sshl.sat ushl.sat scmp ucmp", "T = call T @llvm.#(T %a, T %b)"],
  [ANY_INTEGER, "ctpop bitreverse", "T = call T @llvm.#(T %a)"],
  [ANY_INTEGER, "abs ctlz cttz", "T = call T @llvm.#(T %a, i1 false)"],
  [ANY_INTEGER, "fshl fshr", ...["%b, T %c", "%a, T %c", "%b, T K"].map((rest) => `T = call T @llvm.#(T %a, T ${rest})`)],
  [ANY_INTEGER, "sadd usub smul umul", "{T,T:i1} = call {T,T:i1} @llvm.#.with.overflow(T %a, T %b)"],
  [ANY_INTEGER, "", "T:i1 = icmp sle T %a, %b", "T = freeze T %a"],
  [ANY_INTEGER, "sitofp uitofp", ...words("half float double").map((to) => `T:${to} = # T %a to T:${to}`)],
  [INTEGER_VECTORS, "add mul xor smax umin", "E = call E @llvm.vector.reduce.#(T %a)"],
  [[...INTEGER_VECTORS, ...FLOAT_VECTORS], "", "E = extractelement T %a, i32 %n", "T = insertelement T %a, E zeroinitializer, i32 %n"],
  [[...INTEGER_VECTORS, ...FLOAT_VECTORS], "vector.reverse", "T = call T @llvm.#(T %a)"],
  [ANY_FLOAT, "fadd fsub fmul fdiv frem", "T = # T %a, %b"],
  [ANY_FLOAT, "", "T = fneg T %a", "T:i1 = fcmp one T %a, %b", "T:i1 = fcmp nnan ult T %a, zeroinitializer"],
  [ANY_FLOAT, "fptoui fptosi", "T:i8 = # T %a to T:i8", "T:i128 = # T %a to T:i128"],
  [ANY_FLOAT, "sqrt fabs floor round roundeven nearbyint sin exp10 log2 tanh canonicalize", "T = call T @llvm.#(T %a)"],
  [ANY_FLOAT, "minnum maximum minimumnum copysign pow atan2", "T = call T @llvm.#(T %a, T %b)"],
  [ANY_FLOAT, "fptosi.sat fptoui.sat lrint llround llrint", "T:i32 = call T:i32 @llvm.#(T %a)", "T:i64 = call T:i64 @llvm.#(T %a)"],
  [ANY_FLOAT, "", "T = call T @llvm.fma(T %a, T %b, T %c)", "T = call T @llvm.powi(T %a, i32 %n)"],
  [ANY_FLOAT, "", "T:i1 = call T:i1 @llvm.is.fpclass(T %a, i32 519)", "{T,T} = call {T,T} @llvm.sincos(T %a)"],
  [FLOATS, "", "T = call T @llvm.ldexp(T %a, i32 %n)", "{T,i32} = call {T,i32} @llvm.frexp(T %a)"],
  [FLOAT_VECTORS, "fmax fminimum", "E = call E @llvm.vector.reduce.#(T %a)"],
  [FLOAT_VECTORS, "fadd", "E = call E @llvm.vector.reduce.#(E zeroinitializer, T %a)"],
  [INTEGERS, "xchg add sub and nand or xor max umin uinc_wrap", "T = atomicrmw # ptr %p, T %a acq_rel"],
  [words("float double"), "fadd fmax xchg", "T = atomicrmw # ptr %p, T %a monotonic"],
  [INTEGERS, "monotonic acquire seq_cst", "{T,i1} = cmpxchg ptr %p, T %a, T %b # #", "T = load atomic T, ptr %p #, align 16"],
  [[...INTEGERS, "float", "ptr"], "unordered release seq_cst", "store atomic T %a, ptr %p #, align 16"],
  [["i32"], 'acquire seq_cst syncscope("singlethread")release', "fence #"],
  [["i32"], "", "call void @llvm.prefetch(ptr %p, T 1, T 2, T 1)", "T = call T @llvm.get.rounding()"],
  [["i64"], "get.fpmode get.fpenv readcyclecounter", "T = call T @llvm.#()"],
  [words("i32 i64"), "%a 23 4096", ...["memcpy(ptr %out, ptr %p", "memmove(ptr %out, ptr %p", "memset(ptr %p, i8 0"].map((call) => `call void @llvm.${call}, T #, i1 false)`)],
  [words("i32 i64"), "memcpy.inline", "call void @llvm.#(ptr %out, ptr %p, T 31, i1 false)"],
];

const casts = (types: readonly string[], name: string, targets: string): Row[] =>
  words(targets).map((to) => [types, name, `T:${to} = # T %a to T:${to}`]);

/** What `mirlit gaps` tries beyond `ROWS`: the rest of each family, casts, loads and stores. */
// biome-ignore format: a table
const MORE_ROWS: readonly Row[] = [
  [ANY_INTEGER, "udiv srem", "T = # T %a, %b", "T = # T %a, K"],
  [ANY_INTEGER, "smax umin uadd.sat ssub.sat", "T = call T @llvm.#(T %a, T %b)"],
  [ANY_INTEGER.filter((type) => elementOf(type) !== "i8"), "bswap", "T = call T @llvm.#(T %a)"],
  [ANY_INTEGER, "uadd ssub", "{T,T:i1} = call {T,T:i1} @llvm.#.with.overflow(T %a, T %b)"],
  [ANY_INTEGER, "eq ult", "T:i1 = icmp # T %a, %b"],
  [INTEGER_VECTORS, "and or smin umax", "E = call E @llvm.vector.reduce.#(T %a)"],
  [ANY_FLOAT, "ceil trunc rint cos tan exp exp2 log log10", "T = call T @llvm.#(T %a)"],
  [ANY_FLOAT, "maxnum minimum maximumnum", "T = call T @llvm.#(T %a, T %b)"],
  [ANY_FLOAT, "", "T = call T @llvm.fmuladd(T %a, T %b, T %c)", "T:i1 = fcmp oeq T %a, %b"],
  [FLOAT_VECTORS, "fmin fmaximum", "E = call E @llvm.vector.reduce.#(T %a)"],
  [[...ANY_INTEGER, ...ANY_FLOAT, "ptr"], "", "T = load T, ptr %p", "store T %a, ptr %out", "T = select i1 %v0, T %a, T %b"],
  ...["fptoui", "fptosi"].flatMap((name) => casts(ANY_FLOAT, name, "i32 i64")),
  ...resizes(INTEGERS, ANY_INTEGER, "trunc", "zext sext"),
  ...resizes(FLOATS, ANY_FLOAT, "fptrunc", "fpext"),
];

/** `elements` rise in width. */
function resizes(elements: readonly string[], types: readonly string[], down: string, up: string): Row[] {
  const rank = (type: string): number => elements.indexOf(elementOf(type));
  return elements.flatMap((to) => [
    ...casts(
      types.filter((type) => rank(type) > rank(to)),
      down,
      to,
    ),
    ...casts(
      types.filter((type) => rank(type) < rank(to)),
      up,
      to,
    ),
  ]);
}

export interface IrOperation {
  /** What it is whatever its type: its form, or the name of a target's intrinsic. */
  readonly label: string;
  /** Of `%a`, `%b` and `%c`. */
  readonly type: string;
  /** The result's type, if there is a result. */
  readonly result?: string;
  readonly text: string;
}

function instantiate(type: string, form: string): IrOperation {
  const meanings: Record<string, string> = { T: type, E: elementOf(type), K: splat(type, 3) };
  const line = form.replace(/\bT:(\w+)|\b[TEK]\b/g, (all, element) => meanings[all] ?? withElement(type, element));
  const [text, result] = line.split(" = ").reverse();
  return {
    label: form
      .split(" = ")
      .at(-1)!
      .replace(/^call |@llvm\.|%/g, ""),
    type,
    result,
    text,
  };
}

const operationsOf = (rows: readonly Row[]): IrOperation[] =>
  rows.flatMap(([types, names, ...forms]) =>
    words(names).flatMap((name) =>
      forms.flatMap((form) => types.map((type) => instantiate(type, form.replaceAll("#", name)))),
    ),
  );

/** One or two of each family. */
export const IR_OPERATIONS: readonly IrOperation[] = operationsOf(ROWS);
export const ALL_IR_OPERATIONS: readonly IrOperation[] = [...IR_OPERATIONS, ...operationsOf(MORE_ROWS)];

export const operationName = ({ result, text }: IrOperation): string =>
  `${text.replace(/^call .*@llvm\./, "")} ${result ?? "void"}`
    .replace(/ %v\d+/g, "")
    .match(/[\w.]+/g)!
    .join("_");

/**
 * Values come from memory and go back, so no calling convention is in the way. An input such as `%v0` has the type
 * that stands before it. `keep` gives the lines that use the result, `%r`.
 */
export function operationFunction(
  operation: IrOperation,
  name: string = operationName(operation),
  keep: (result: string) => string[] = (result) => [`store ${result} %r, ptr %out`],
): string {
  const { type, result, text } = operation;
  const inputs = [
    ...Array.from(new Set(text.match(/%[abc]\b/g)), (input) => [input, type]),
    ...Array.from(text.matchAll(/(<[^<>]*>|\w+) (%v\d+)/g), ([, own, input]) => [input, own]),
  ];
  const loads = inputs.map(([input, own]) => `${input} = load volatile ${own}, ptr %p`);
  const body = [...loads, ...(result ? [`%r = ${text}`, ...keep(result)] : [text]), "ret void"];
  return `define void @${name}(ptr %p, ptr %out, i32 %n) {\n  ${body.join("\n  ")}\n}\n`;
}
