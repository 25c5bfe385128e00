// How many leading bits of a register surely equal its sign.

import { byOpcode, type OpcodeRecord } from "../../target/opcode-names.ts";
import { opcodesWith } from "../../target/opcodes.ts";
import type { Type } from "../../target/types.ts";
import type { MachineFunction } from "../function.ts";
import type { Instruction } from "../instruction.ts";
import type { Register } from "../registers.ts";
import { type BooleanContent, booleanContentOf, USUAL_BOOLEANS } from "./booleans.ts";
import { definitionOf, originOf } from "./definitions.ts";
import { exactly, signBitsOf } from "./known-bits.ts";
import { allLanes, type Lanes, laneSources } from "./lanes.ts";
import { signBitsOfAccess } from "./ranges.ts";
import { depthLimit, knownBitsOf, type TrackingOptions } from "./value-tracker.ts";

interface SignQuery {
  readonly instruction: Instruction;
  readonly register: Register;
  readonly type: Type;
  readonly lanes: Lanes;
  readonly boolean: BooleanContent;
  readonly about: (register: Register, lanes: Lanes) => number;
}

/** `atLeast` leaves it to the known bits to do better. */
type Answer = { readonly exactly: number } | { readonly atLeast: number };

/** Counts the sign itself, so it is at least 1. */
export function signBitCount(fn: MachineFunction, register: Register, options: TrackingOptions): number {
  const search = (asked: Register, lanes: Lanes, depth: number): number => {
    const register = originOf(fn, asked);
    const type = fn.registers.typeOf(register);
    const instruction = definitionOf(fn, register);
    if (!type || !instruction) return 1;
    if (instruction.opcode === "G_CONSTANT")
      return signBitsOf(exactly(type.bits, instruction.operand(1, "integer").value));
    if (depth >= depthLimit(options)) return 1;
    const stated = options.signBits?.[instruction.opcode];
    if (stated !== undefined) return stated;
    const boolean = booleanContentOf(options.booleans ?? USUAL_BOOLEANS, type);
    const about = (source: Register, ofSource: Lanes): number => search(source, ofSource, depth + 1);
    const answer = ANSWERS[instruction.opcode]?.({ instruction, register, type, lanes, boolean, about }) ?? NOTHING;
    if ("exactly" in answer) return Math.max(1, answer.exactly);
    return Math.max(answer.atLeast, signBitsOf(knownBitsOf(fn, register, options, { lanes, depth })));
  };
  return search(register, allLanes(fn.registers.typeOf(register)), 0);
}

const NOTHING: Answer = { atLeast: 1 };

const input = ({ instruction, lanes, about }: SignQuery, index: number): number =>
  about(instruction.register(index), lanes);

const ANSWERS: OpcodeRecord<(query: SignQuery) => Answer> = byOpcode({
  "G_SEXT G_TRUNC G_SPLAT_VECTOR"(query) {
    const { instruction, type } = query;
    const from = instruction.fn.registers.typeOf(instruction.register(1)) ?? type;
    const left = input(query, 1) + type.element.bits - from.element.bits;
    return left > 0 ? { exactly: left } : NOTHING;
  },
  "G_SEXT_INREG G_ASSERT_SEXT"(query) {
    const kept = Number(query.instruction.operand(2, "immediate").value);
    return { exactly: Math.max(input(query, 1), query.type.element.bits - kept + 1) };
  },
  "G_LOAD G_SEXTLOAD G_ZEXTLOAD": ofLoad,
  "G_AND G_OR G_XOR": (query) => ({ atLeast: Math.min(input(query, 1), input(query, 2)) }),
  G_SELECT: (query) => ({ exactly: Math.min(input(query, 2), input(query, 3)) }),
  "G_SMIN G_SMAX G_UMIN G_UMAX": (query) => ({ exactly: Math.min(input(query, 1), input(query, 2)) }),
  "G_ICMP G_FCMP": ({ boolean, type }) =>
    boolean === "undefined" ? NOTHING : { exactly: type.element.bits - Number(boolean === "one") },
  "G_BUILD_VECTOR G_CONCAT_VECTORS G_SHUFFLE_VECTOR"({ instruction, lanes, about, type }) {
    const counts = laneSources(instruction, lanes)?.map((source) => about(...source));
    return counts ? { atLeast: counts.reduce((a, b) => Math.min(a, b), type.element.bits) } : NOTHING;
  },
  [opcodesWith("overflows")]: ({ instruction, register, boolean, type }) =>
    instruction.register(1) === register && boolean === "allOnes" ? { exactly: type.element.bits } : NOTHING,
});

function ofLoad({ instruction: { opcode, memory }, type }: SignQuery): Answer {
  const stored = memory[0]?.type?.bits;
  if (stored === undefined || type.kind === "vector") return NOTHING;
  if (opcode === "G_LOAD") return { exactly: stored < type.bits ? 1 : signBitsOfAccess(memory[0], type.bits, true) };
  const signed = opcode === "G_SEXTLOAD";
  return { exactly: Math.max(signBitsOfAccess(memory[0], type.bits, signed), type.bits - stored + Number(signed)) };
}
