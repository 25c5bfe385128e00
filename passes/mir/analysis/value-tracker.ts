// Known bits of registers. It looks as deep as LLVM does and no deeper, since what is known shapes the output.

import { byOpcode, type OpcodeRecord } from "../../target/opcode-names.ts";
import { opcodesWith } from "../../target/opcodes.ts";
import type { Type } from "../../target/types.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import type { Register } from "../registers.ts";
import { bitLength, countOnes, leadingZeros, lowBits, reverseGroups } from "./bits.ts";
import { type BooleanContents, booleanContentOf, USUAL_BOOLEANS } from "./booleans.ts";
import { definitionOf, originOf, resultIndex, sourcesOf } from "./definitions.ts";
import * as bits from "./known-bits.ts";
import { allLanes, type Lanes, laneSources } from "./lanes.ts";
import { knownBitsOfAccess } from "./ranges.ts";

type KnownBits = bits.KnownBits;

export interface TrackingOptions {
  /** The search is shallower at 0. */
  readonly optLevel: number;
  readonly booleans?: BooleanContents;
  /** For a target's own opcodes: how many sign bits each result has. */
  readonly signBits?: OpcodeRecord<number>;
}

/** The instruction that defines a register, and ways to ask for the known bits of its inputs. */
interface BitsQuery {
  readonly instruction: Instruction;
  readonly register: Register;
  readonly type: Type;
  readonly width: number;
  readonly lanes: Lanes;
  readonly booleans: BooleanContents;
  readonly input: (index: number) => KnownBits;
  readonly about: (register: Register, lanes: Lanes) => KnownBits;
}

/** Returns undefined if no bit is known. */
type Transfer = (query: BitsQuery) => KnownBits | undefined;

export function depthLimit({ optLevel }: TrackingOptions): number {
  return optLevel === 0 ? 2 : 6;
}

export function knownBitsOf(
  fn: MachineFunction,
  register: Register,
  options: TrackingOptions,
  { lanes = allLanes(fn.registers.typeOf(register)), depth = 0 }: { lanes?: Lanes; depth?: number } = {},
): KnownBits {
  const answers = new Map<Register, { lanes: Lanes; answer: KnownBits }>();
  const booleans = options.booleans ?? USUAL_BOOLEANS;

  const search = (asked: Register, lanes: Lanes, depth: number): KnownBits => {
    const type = fn.registers.typeOf(asked);
    if (!type) return bits.known(0);
    const width = type.element.bits;
    const register = originOf(fn, asked);
    const earlier = answers.get(register);
    if (earlier && (lanes & ~earlier.lanes) === 0n) return earlier.answer;
    const nothing = bits.known(width);
    const instruction = definitionOf(fn, register);
    if (!instruction || depth >= depthLimit(options)) return nothing;
    // A loop that leads back here learns nothing from itself.
    if (instruction.isPhi) answers.set(register, { lanes, answer: nothing });
    const about = (source: Register, ofSource: Lanes): KnownBits => search(source, ofSource, depth + 1);
    const input = (index: number): KnownBits => about(instruction.register(index), lanes);
    const query = { instruction, register, type, width, lanes, booleans, input, about };
    const answer = TRANSFERS[instruction.opcode]?.(query) ?? nothing;
    answers.set(register, { lanes, answer });
    return answer;
  };
  return search(register, lanes, depth);
}

/** What holds for all of the sources. It stops asking once nothing is left. */
function common({ about, width }: BitsQuery, sources: readonly [Register, Lanes][] | undefined): KnownBits | undefined {
  let result: KnownBits | undefined;
  for (const [source, lanes] of sources ?? []) {
    const next = bits.resized(about(source, lanes), width);
    result = result ? bits.either(result, next) : next;
    if (bits.isUnknown(result)) break;
  }
  return result;
}

const binary =
  (combine: (a: KnownBits, b: KnownBits) => KnownBits): Transfer =>
  ({ input }) =>
    combine(input(1), input(2));
/** The order of asking matters, as the first answer about a register is kept whatever its depth. */
const rightFirst =
  (combine: (a: KnownBits, b: KnownBits) => KnownBits): Transfer =>
  ({ input }) =>
    combine(input(2), input(1));
const immediateOf = ({ instruction }: BitsQuery): number => Number(instruction.operand(2, "immediate").value);
const zeroExtend: Transfer = ({ input, width }) => bits.zeroExtended(input(1), width);
const scalarOnly =
  (transfer: Transfer): Transfer =>
  (query) =>
    query.type.kind === "vector" ? undefined : transfer(query);
const flag: Transfer = ({ booleans, type, width }) =>
  booleanContentOf(booleans, type) === "one" ? bits.fitsIn(width, 1) : undefined;

function loaded(extend: (value: KnownBits, width: number) => KnownBits): Transfer {
  return ({ instruction: { memory }, width }) =>
    memory[0]?.type && extend(knownBitsOfAccess(memory[0], memory[0].type.element.bits), width);
}

function pointerSum(query: BitsQuery): KnownBits | undefined {
  if (query.instruction.fn.dataLayout.isNonIntegral(query.type.addressSpace)) return undefined;
  return bits.add(query.input(1), bits.signExtended(query.input(2), query.width));
}

function merged({ instruction, width, input }: BitsQuery): KnownBits {
  let [zeros, ones] = [0n, 0n];
  for (let index = 1; index < instruction.operands.length; index++) {
    const part = input(index);
    zeros |= part.zeros << BigInt((index - 1) * part.width);
    ones |= part.ones << BigInt((index - 1) * part.width);
  }
  return bits.known(width, zeros, ones);
}

function unmerged({ instruction, register, type, width, lanes, about }: BitsQuery): KnownBits | undefined {
  const [source] = sourcesOf(instruction);
  const whole = instruction.fn.registers.typeOf(source);
  const index = resultIndex(instruction, register);
  if (whole?.kind === "vector") {
    return whole.element === type.element && !whole.scalable
      ? about(source, lanes << BigInt(index * type.count))
      : undefined;
  }
  if (type.kind === "vector") return undefined;
  return bits.rearranged(about(source, 1n), width, (value) => value >> BigInt(index * width));
}

function signedField({ input, width }: BitsQuery): KnownBits {
  const [value, offset, length] = [input(1), input(2), input(3)];
  const spare = bits.subtract(bits.exactly(width, BigInt(width)), bits.zeroExtended(length, width));
  return bits.shift("ashr", bits.shift("shl", bits.bitField(value, offset, length), spare), spare);
}

// biome-ignore format: one row per opcode
const TRANSFERS: OpcodeRecord<Transfer> = byOpcode({
  G_CONSTANT: ({ instruction, width }) => bits.exactly(width, instruction.operand(1, "integer").value),
  G_FRAME_INDEX({ instruction, width }) {
    const { index, offset = 0n } = instruction.operand(1, "frameIndex");
    return bits.known(width, BigInt(instruction.fn.frame.object(index).align - 1) & ~offset);
  },
  "G_PHI PHI": (query) => common(query, sourcesOf(query.instruction).map((source) => [source, query.lanes])),
  G_SELECT: (query) => common(query, [3, 2].map((index) => [query.instruction.register(index), query.lanes])),
  "G_BUILD_VECTOR G_CONCAT_VECTORS G_SHUFFLE_VECTOR": (query) => common(query, laneSources(query.instruction, query.lanes)),
  G_SPLAT_VECTOR: (query) => common(query, [[query.instruction.register(1), 1n]]),
  G_ADD: binary(bits.add),
  G_SUB: binary(bits.subtract),
  G_PTR_ADD: scalarOnly(pointerSum),
  G_MUL: rightFirst(bits.multiply),
  G_AND: rightFirst(bits.and),
  G_OR: rightFirst(bits.or),
  G_XOR: rightFirst(bits.xor),
  G_SMIN: binary((a, b) => bits.extreme("smin", a, b)),
  G_SMAX: binary((a, b) => bits.extreme("smax", a, b)),
  G_UMIN: binary((a, b) => bits.extreme("umin", a, b)),
  G_UMAX: binary((a, b) => bits.extreme("umax", a, b)),
  G_SHL: binary((a, b) => bits.shift("shl", a, b)),
  G_LSHR: binary((a, b) => bits.shift("lshr", a, b)),
  G_ASHR: binary((a, b) => bits.shift("ashr", a, b)),
  "G_ICMP G_FCMP": scalarOnly(flag),
  [opcodesWith("overflows")]: (query) => (query.instruction.register(1) === query.register ? flag(query) : undefined),
  G_ANYEXT: ({ input, width }) => bits.resized(input(1), width),
  "G_ZEXT G_TRUNC": zeroExtend,
  "G_INTTOPTR G_PTRTOINT": scalarOnly(zeroExtend),
  G_SEXT: ({ input, width }) => bits.signExtended(input(1), width),
  "G_SEXT_INREG G_ASSERT_SEXT": (query) => bits.signExtended(query.input(1), query.width, immediateOf(query)),
  G_ASSERT_ZEXT: (query) => bits.and(query.input(1), bits.exactly(query.width, lowBits(immediateOf(query)))),
  G_ASSERT_ALIGN: (query) => bits.known(query.width, BigInt(immediateOf(query) - 1)),
  G_LOAD: loaded(bits.resized),
  G_SEXTLOAD: scalarOnly(loaded(bits.signExtended)),
  G_ZEXTLOAD: scalarOnly(loaded(bits.zeroExtended)),
  G_MERGE_VALUES: merged,
  G_UNMERGE_VALUES: unmerged,
  G_BSWAP: ({ input, width }) => bits.rearranged(input(1), width, (value) => reverseGroups(width, value, 8)),
  G_BITREVERSE: ({ input, width }) => bits.rearranged(input(1), width, (value) => reverseGroups(width, value, 1)),
  G_CTPOP: count((source) => countOnes(source.width, bits.maximum(source))),
  "G_CTLZ G_CTLZ_ZERO_UNDEF": count((source) => leadingZeros(source.width, source.ones)),
  G_UBFX: ({ input }) => bits.bitField(input(1), input(2), input(3)),
  G_SBFX: signedField,
});

function count(atMost: (source: KnownBits) => number): Transfer {
  return ({ input, width }) => bits.fitsIn(width, bitLength(BigInt(atMost(input(1)))));
}
