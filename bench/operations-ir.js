// LLVM IR with one function for each operation and each of many types. Values come from memory and go back to it,
// so that no calling convention stands in the way.
const words = (text) => text.split(" ");
const vectors = (text) => words(text).map((shape) => `<${shape.replace("x", " x ")}>`);

const BATCH = 100;
const INTEGERS = words("i1 i8 i16 i32 i64 i128");
const FLOATS = words("half float double fp128");
const INTEGER_VECTORS = vectors("4xi8 8xi8 16xi8 2xi16 4xi16 8xi16 2xi32 3xi32 4xi32 8xi32 1xi64 2xi64");
const FLOAT_VECTORS = vectors("4xhalf 8xhalf 2xfloat 3xfloat 4xfloat 2xdouble 4xdouble");
const ANY_INTEGER = [...INTEGERS.slice(1), ...INTEGER_VECTORS];
const ANY_FLOAT = [...FLOATS, ...FLOAT_VECTORS];

const elementOf = (type) => /x (\w+)>/.exec(type)?.[1] ?? type;
const withElement = (type, element) => type.replace(/\w+(?=>?$)/, element);

/** Each row has types, then operations. `T` is the type, `T:i1` the same shape of `i1`, and `E` the element. */
const intrinsics = (names, result, operands) =>
  words(names).map((name) => `${result} = call ${result} @llvm.${name}(${operands})`);
const ROWS = [
  [ANY_INTEGER, intrinsics("smin umax sadd.sat usub.sat sshl.sat ushl.sat", "T", "T %a, T %b")],
  [ANY_INTEGER, intrinsics("ctpop bitreverse", "T", "T %a"), intrinsics("abs ctlz cttz", "T", "T %a, i1 false")],
  [ANY_INTEGER, intrinsics("fshl fshr", "T", "T %a, T %b, T %c"), intrinsics("fshl", "T", "T %a, T %a, T %c")],
  [ANY_INTEGER, intrinsics("scmp ucmp", "T", "T %a, T %b"), intrinsics("fshr", "T", "T %a, T %b, T splat3")],
  [
    ANY_INTEGER,
    intrinsics("sadd.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow", "{T,T:i1}", "T %a, T %b"),
  ],
  [
    ANY_INTEGER,
    words("mul sdiv urem ashr shl").flatMap((name) => [`T = ${name} T %a, %b`, `T = ${name} T %a, splat3`]),
  ],
  [
    ANY_INTEGER,
    [
      "T:i1 = icmp sle T %a, %b",
      "T = freeze T %a",
      "T:float = sitofp T %a to T:float",
      "T:half = uitofp T %a to T:half",
      "T:double = uitofp T %a to T:double",
    ],
  ],
  [
    INTEGER_VECTORS,
    intrinsics(
      "vector.reduce.add vector.reduce.mul vector.reduce.xor vector.reduce.smax vector.reduce.umin",
      "E",
      "T %a",
    ),
  ],
  [
    [...INTEGER_VECTORS, ...FLOAT_VECTORS],
    ["E = extractelement T %a, i32 %n", "T = insertelement T %a, E zeroinitializer, i32 %n"],
    intrinsics("vector.reverse", "T", "T %a"),
  ],
  [ANY_FLOAT, intrinsics("sqrt fabs floor round roundeven nearbyint sin exp10 log2 tanh canonicalize", "T", "T %a")],
  [
    ANY_FLOAT,
    intrinsics("minnum maximum minimumnum copysign pow atan2", "T", "T %a, T %b"),
    intrinsics("fma", "T", "T %a, T %b, T %c"),
  ],
  [
    ANY_FLOAT,
    intrinsics("fptosi.sat fptoui.sat lrint", "T:i32", "T %a"),
    intrinsics("llround llrint fptosi.sat", "T:i64", "T %a"),
  ],
  [
    ANY_FLOAT,
    intrinsics("powi", "T", "T %a, i32 %n"),
    intrinsics("is.fpclass", "T:i1", "T %a, i32 519"),
    intrinsics("sincos", "{T,T}", "T %a"),
  ],
  [
    ANY_FLOAT,
    [
      "T = fdiv T %a, %b",
      "T = frem T %a, %b",
      "T = fneg T %a",
      "T:i1 = fcmp one T %a, %b",
      "T:i1 = fcmp nnan ult T %a, zeroinitializer",
      "T:i8 = fptoui T %a to T:i8",
      "T:i128 = fptosi T %a to T:i128",
    ],
  ],
  [FLOATS, intrinsics("ldexp", "T", "T %a, i32 %n"), intrinsics("frexp", "{T,i32}", "T %a")],
  [
    FLOAT_VECTORS,
    intrinsics("vector.reduce.fmax vector.reduce.fminimum", "E", "T %a"),
    intrinsics("vector.reduce.fadd", "E", "E zeroinitializer, T %a"),
  ],
  [
    INTEGERS.slice(1),
    words("xchg add sub and nand or xor max umin uinc_wrap").map(
      (name) => `T = atomicrmw ${name} ptr %p, T %a acq_rel`,
    ),
  ],
  [
    INTEGERS.slice(1),
    words("monotonic acquire seq_cst").flatMap((order) => [
      `{T,i1} = cmpxchg ptr %p, T %a, T %b ${order} ${order}`,
      `T = load atomic T, ptr %p ${order}, align 16`,
    ]),
  ],
  [
    [...INTEGERS.slice(1), "float", "ptr"],
    words("unordered release seq_cst").map((order) => `store atomic T %a, ptr %p ${order}, align 16`),
  ],
  [words("float double"), words("fadd fmax xchg").map((name) => `T = atomicrmw ${name} ptr %p, T %a monotonic`)],
  [
    words("i32"),
    [
      "fence acquire",
      "fence seq_cst",
      'fence syncscope("singlethread") release',
      "call void @llvm.prefetch(ptr %p, i32 1, i32 2, i32 1)",
    ],
    intrinsics("get.rounding", "T", ""),
    intrinsics("get.fpmode get.fpenv readcyclecounter", "i64", ""),
  ],
  [
    words("i32 i64"),
    words("memcpy memmove").flatMap((name) =>
      words("%a 23 4096").map((size) => `call void @llvm.${name}(ptr %out, ptr %p, T ${size}, i1 false)`),
    ),
  ],
  [
    words("i32 i64"),
    words("%a 23 4096").map((size) => `call void @llvm.memset(ptr %p, i8 0, T ${size}, i1 false)`),
    ["call void @llvm.memcpy.inline(ptr %out, ptr %p, T 31, i1 false)"],
  ],
];

function define(name, type, operation) {
  const isVector = type.startsWith("<");
  const text = operation
    .replace(/\bT:(\w+)/g, (_, element) => withElement(type, element))
    .replace(/\bT\b/g, type)
    .replace(/\bE\b/g, elementOf(type))
    .replace("splat3", isVector ? `splat (${elementOf(type)} 3)` : "3");
  const [, result, value] = /^(?:(.*) = )?(.*)/.exec(text);
  const loads = words("a b c").filter((input) => new RegExp(`%${input}\\b`).test(value));
  const body = [
    ...loads.map((input) => `%${input} = load volatile ${type}, ptr %p`),
    ...(result ? [`%r = ${value}`, `store ${result} %r, ptr %out`] : [value]),
  ];
  return `define void @${name}(ptr %p, ptr %out, i32 %n) {\n  ${body.join("\n  ")}\n  ret void\n}\n`;
}

/** Small modules, so that little is run again after a crash. */
export function operationModules({ vectors: hasVectors }) {
  const cases = ROWS.flatMap(([types, ...operations]) =>
    types
      .filter((type) => hasVectors || !type.startsWith("<"))
      .flatMap((type) => operations.flat().map((operation) => [type, operation])),
  );
  const nameOf = ([type, operation], index) =>
    `${(/@llvm\.([\w.]+)/.exec(operation) ?? /(?:^| = )([a-z]+) /.exec(operation))[1]}_${type}_${index}`.replace(
      /[<> ]/g,
      "",
    );
  const functions = cases.map((each, index) => define(nameOf(each, index), ...each));
  return Array.from({ length: Math.ceil(functions.length / BATCH) }, (_, at) =>
    functions.slice(at * BATCH, (at + 1) * BATCH).join(""),
  );
}
