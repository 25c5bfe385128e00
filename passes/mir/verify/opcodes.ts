// What the verifier wants to know of an opcode, worked out once.
import type { InstructionInfo } from "../../target/data.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import type { OpcodeRules } from "./checker.ts";
import { MEMORY_RULES } from "./memory-rules.ts";
import { PSEUDO_RULES } from "./pseudo-rules.ts";
import { VALUE_RULES } from "./value-rules.ts";
import { VECTOR_RULES } from "./vector-rules.ts";

const RULES: OpcodeRules = { ...VALUE_RULES, ...VECTOR_RULES, ...MEMORY_RULES, ...PSEUDO_RULES };

export const ANY_DEF = 1;
export const ANY_USE = 2;

export interface OpcodeFacts {
  readonly rule: OpcodeRules[Opcode];
  /** LLVM leaves a target's own generic opcodes to the target. */
  readonly isCommonGeneric: boolean;
  readonly isDirectBranch: boolean;
  /** By operand of the descriptor. */
  readonly typeIndices: readonly (number | undefined)[];
  /** By operand, `ANY_DEF` and `ANY_USE`: whether it accepts a def or a use of any register class. */
  readonly accepted: readonly number[];
  /** The same for operands beyond those. */
  readonly acceptedBeyond: number;
}

const known = new WeakMap<InstructionInfo, OpcodeFacts>();

export function factsOf(descriptor: InstructionInfo): OpcodeFacts {
  let facts = known.get(descriptor);
  if (!facts) known.set(descriptor, (facts = computeFacts(descriptor)));
  return facts;
}

function computeFacts({ name, namespace, flags, operands, defCount }: InstructionInfo): OpcodeFacts {
  const accepted = operands.map(({ registerClass, tiedTo, operandType }, index) => {
    const wantsNumber = operandType === "OPERAND_IMMEDIATE" || operandType === "OPERAND_PCREL";
    if (registerClass !== undefined || tiedTo !== undefined || wantsNumber) return 0;
    const isOptional = flags.isVariadic && index === operands.length - 1;
    return index < defCount ? ANY_DEF : isOptional ? ANY_DEF | ANY_USE : ANY_USE;
  });
  return {
    rule: RULES[name],
    isCommonGeneric: flags.isPreISelOpcode === true && namespace === "TargetOpcode",
    isDirectBranch: flags.isBranch === true && !flags.isIndirectBranch,
    typeIndices: operands.map((operand) => operand.typeIndex),
    accepted,
    acceptedBeyond: flags.isVariadic ? ANY_DEF | ANY_USE : 0,
  };
}
