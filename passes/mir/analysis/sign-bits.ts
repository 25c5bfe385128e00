// How many leading bits of a register surely equal its sign.

import { hasTrait } from "../../target/opcodes.ts";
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

interface Step {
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
    const answer = answerOf({ instruction, register, type, lanes, boolean, about });
    if ("exactly" in answer) return Math.max(1, answer.exactly);
    return Math.max(answer.atLeast, signBitsOf(knownBitsOf(fn, register, options, { lanes, depth })));
  };
  return search(register, allLanes(fn.registers.typeOf(register)), 0);
}

const NOTHING: Answer = { atLeast: 1 };

function answerOf(step: Step): Answer {
  const { instruction, type, lanes, boolean, about } = step;
  const width = type.element.bits;
  const input = (index: number): number => about(instruction.register(index), lanes);
  const growth = (): number =>
    width - (instruction.fn.registers.typeOf(instruction.register(1))?.element.bits ?? width);
  switch (instruction.opcode) {
    case "G_SEXT":
      return { exactly: input(1) + growth() };
    case "G_TRUNC":
    case "G_SPLAT_VECTOR": {
      const left = input(1) + growth();
      return left > 0 ? { exactly: left } : NOTHING;
    }
    case "G_SEXT_INREG":
    case "G_ASSERT_SEXT":
      return { exactly: Math.max(input(1), width - Number(instruction.operand(2, "immediate").value) + 1) };
    case "G_LOAD":
    case "G_SEXTLOAD":
    case "G_ZEXTLOAD":
      return ofLoad(step);
    case "G_AND":
    case "G_OR":
    case "G_XOR":
      return { atLeast: Math.min(input(1), input(2)) };
    case "G_SELECT":
      return { exactly: Math.min(input(2), input(3)) };
    case "G_SMIN":
    case "G_SMAX":
    case "G_UMIN":
    case "G_UMAX":
      return { exactly: Math.min(input(1), input(2)) };
    case "G_ICMP":
    case "G_FCMP":
      return boolean === "undefined" ? NOTHING : { exactly: boolean === "one" ? width - 1 : width };
    case "G_BUILD_VECTOR":
    case "G_CONCAT_VECTORS":
    case "G_SHUFFLE_VECTOR": {
      const sources = laneSources(instruction, lanes);
      return sources
        ? { atLeast: sources.reduce((least, source) => Math.min(least, about(...source)), width) }
        : NOTHING;
    }
    default: {
      const isOverflowFlag = hasTrait(instruction.opcode, "overflows") && instruction.register(1) === step.register;
      return isOverflowFlag && boolean === "allOnes" ? { exactly: width } : NOTHING;
    }
  }
}

function ofLoad({ instruction: { opcode, memory }, type }: Step): Answer {
  const stored = memory[0]?.type?.bits;
  if (stored === undefined || type.kind === "vector") return NOTHING;
  if (opcode === "G_LOAD") return { exactly: stored < type.bits ? 1 : signBitsOfAccess(memory[0], type.bits, true) };
  const signed = opcode === "G_SEXTLOAD";
  return { exactly: Math.max(signBitsOfAccess(memory[0], type.bits, signed), type.bits - stored + Number(signed)) };
}
