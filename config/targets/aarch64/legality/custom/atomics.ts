// Atomic operations on 128 bits. They need a pair of registers, which no generic instruction can name, so they are selected here.
import {
  constantOf,
  constrainOperands,
  type DstOp,
  definitionOf,
  type Instruction,
  immediate,
  type Legalization,
  type MemoryOperand,
  type Opcode,
  type Register,
  type Rewrite,
  registersOf,
  resultsOf,
  type SrcOp,
  s64,
  s128,
} from "mirlit/target";

function select(
  { build }: Legalization,
  original: Instruction,
  opcode: Opcode,
  results: readonly DstOp[],
  sources: readonly SrcOp[],
): Register[] {
  const selected = build.emit(opcode, results, sources, { memory: original.memory });
  const registers = resultsOf(selected);
  constrainOperands(selected, () => undefined);
  return registers;
}

/** A base, and a signed 7-bit offset that counts doublewords. */
function pairAddress({ fn }: Legalization, address: Register): SrcOp[] {
  const sum = definitionOf(fn, address);
  const offset = sum?.opcode === "G_PTR_ADD" ? constantOf(fn, sum.register(2))?.value : undefined;
  const fits = offset !== undefined && offset === BigInt.asIntN(7, offset >> 3n) << 3n;
  return fits ? [sum!.register(1), immediate(offset / 8n)] : [address, immediate(0)];
}

export const accessAsPair: Rewrite = (cx, access) => {
  const { fn, build } = cx;
  const [value, address] = registersOf(access);
  const loads = access.opcode === "G_LOAD";
  const { ordering } = access.memory[0];
  const isOrdered =
    ordering === (loads ? "acquire" : "release") && fn.subtarget.has("lse2") && fn.subtarget.has("rcpc3");
  const place = isOrdered ? [address] : pairAddress(cx, address);
  if (loads) build.merge(value, select(cx, access, isOrdered ? "LDIAPPX" : "LDPXi", [s64, s64], place));
  else select(cx, access, isOrdered ? "STILPX" : "STPXi", [], [...build.unmerge(s64, value), ...place]);
  return "replaced";
};

/** With `lse` and without. The keys are the suffixes of the outline atomics. */
const EXCHANGES = {
  relax: ["CASPX", "CMP_SWAP_128_MONOTONIC"],
  acq: ["CASPAX", "CMP_SWAP_128_ACQUIRE"],
  rel: ["CASPLX", "CMP_SWAP_128_RELEASE"],
  acq_rel: ["CASPALX", "CMP_SWAP_128"],
} as const;

/** One instruction serves success and failure, so it needs the barriers of both. */
export function barriersOf({ ordering, failureOrdering }: MemoryOperand): keyof typeof EXCHANGES {
  const [acquires, releases] = ["acquire", "release"].map((own) =>
    [ordering, failureOrdering].some((each) => each === own || each === "acq_rel" || each === "seq_cst"),
  );
  return acquires && releases ? "acq_rel" : acquires ? "acq" : releases ? "rel" : "relax";
}

export const exchangePair: Rewrite = (cx, exchange) => {
  const { fn, build } = cx;
  const [result, address, ...values] = registersOf(exchange);
  const halves = values.map((value) => build.unmerge(s64, value));
  const old = [build.fresh(s64), build.fresh(s64)];
  const [single, loop] = EXCHANGES[barriersOf(exchange.memory[0])];
  if (fn.subtarget.has("lse")) {
    const [even, odd] = ["sube64", "subo64"].map((name) => immediate(fn.description.subRegisterIndex(name)!.id));
    const pairs = halves.map(([low, high]) => build.value("REG_SEQUENCE", s128, [low, even, high, odd]));
    const [pair] = select(cx, exchange, single, [s128], [...pairs, address]);
    for (const [index, half] of old.entries()) build.extract(half, pair, 64 * index);
  } else {
    select(cx, exchange, loop, [...old, fn.description.registerClass("GPR64")!], [address, ...halves.flat()]);
  }
  build.merge(result, old);
  return "replaced";
};
