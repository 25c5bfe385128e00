// What the verifier wants to know of an opcode, worked out once.
import type { InstructionInfo } from "../../target/data.ts";
import { canonicalOpcode, type Opcode } from "../../target/opcode-names.ts";
import type { OpcodeRules } from "./checker.ts";
import { MEMORY_RULES } from "./memory-rules.ts";
import { PSEUDO_RULES } from "./pseudo-rules.ts";
import { VALUE_RULES } from "./value-rules.ts";
import { VECTOR_RULES } from "./vector-rules.ts";

const RULES: OpcodeRules = { ...VALUE_RULES, ...VECTOR_RULES, ...MEMORY_RULES, ...PSEUDO_RULES };

export interface OpcodeFacts {
  readonly rule: OpcodeRules[Opcode];
  /** LLVM leaves a target's own generic opcodes to the target. */
  readonly isCommonGeneric: boolean;
  readonly isDirectBranch: boolean;
  /** By operand of the descriptor. */
  readonly typeIndices: readonly (number | undefined)[];
}

const known = new WeakMap<InstructionInfo, OpcodeFacts>();

export function factsOf(descriptor: InstructionInfo): OpcodeFacts {
  let facts = known.get(descriptor);
  if (!facts) known.set(descriptor, (facts = computeFacts(descriptor)));
  return facts;
}

function computeFacts({ name, namespace, flags, operands }: InstructionInfo): OpcodeFacts {
  return {
    rule: RULES[canonicalOpcode(name)],
    isCommonGeneric: flags.isPreISelOpcode === true && namespace === "TargetOpcode",
    isDirectBranch: flags.isBranch === true && !flags.isIndirectBranch,
    typeIndices: operands.map((operand) => operand.typeIndex),
  };
}
