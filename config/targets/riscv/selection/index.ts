// RISC-V's selection hooks. They serve both the built-in description and LLVM's.
import type { TargetSelection } from "mirlit/target";
import { BRANCHES_AFTER } from "./branches.ts";
import { CONSTANTS_AFTER, RENDERERS } from "./constants.ts";
import { onlyLowBitsAreRead } from "./demanded-bits.ts";
import { FENCES_AFTER } from "./fences.ts";
import { FLOAT_COMPARES_AFTER } from "./float-compares.ts";
import { OPERAND_PATTERNS } from "./operands.ts";
import { classFor } from "./registers.ts";
import { SCALING_PATTERNS } from "./scaling.ts";
import { SYMBOLS_AFTER } from "./symbols.ts";
import { VALUES_AFTER, VALUES_BEFORE } from "./values.ts";

const selection: TargetSelection = {
  complexPatterns: { ...OPERAND_PATTERNS, ...SCALING_PATTERNS },
  renderers: RENDERERS,
  predicates: {
    hasAllWUsers: (selection, instruction) => onlyLowBitsAreRead(selection, instruction, 32),
    hasAllHUsers: (selection, instruction) => onlyLowBitsAreRead(selection, instruction, 16),
  },
  before: VALUES_BEFORE,
  after: [
    ...VALUES_AFTER,
    ...CONSTANTS_AFTER,
    ...SYMBOLS_AFTER,
    ...BRANCHES_AFTER,
    ...FLOAT_COMPARES_AFTER,
    ...FENCES_AFTER,
  ],
  classFor,
};

export default selection;
