// AArch64's selection hooks. They serve both the built-in description and LLVM's.
import { accessBytes, type TargetSelection } from "mirlit/target";
import { measureCallFrames } from "../../common-conventions.ts";
import { ADDRESS_PATTERNS } from "./addressing.ts";
import { ARITHMETIC_AFTER, ARITHMETIC_LOWERINGS } from "./arithmetic.ts";
import { AUTHENTICATION_AFTER } from "./authentication.ts";
import { BITFIELDS_AFTER, BITFIELDS_BEFORE } from "./bitfields.ts";
import { BRANCHES_AFTER } from "./branches.ts";
import { COMPARES_AFTER, COMPARES_BEFORE } from "./compares.ts";
import { CONSTANT_RENDERERS, CONSTANTS_AFTER, CONSTANTS_BEFORE } from "./constants.ts";
import { COPIES_AFTER, COPIES_BEFORE } from "./copies.ts";
import { EXTENSIONS_AFTER, EXTENSIONS_BEFORE } from "./extensions.ts";
import { FRAMES_AFTER } from "./frames.ts";
import { INTRINSICS_AFTER } from "./intrinsics.ts";
import { MEMORY_AFTER, MEMORY_BEFORE } from "./memory.ts";
import { OPERAND_PATTERNS } from "./operands.ts";
import { unifyNarrowPhis } from "./phis.ts";
import { classOfSize } from "./registers.ts";
import { SELECTS_AFTER } from "./selects.ts";
import { STRUCTURES_AFTER } from "./structures.ts";
import { SYMBOLS_AFTER } from "./symbols.ts";
import { VECTOR_CONSTANTS_AFTER, VECTOR_CONSTANTS_BEFORE } from "./vector-constants.ts";
import { VECTOR_LOWERINGS, VECTORS_AFTER } from "./vectors.ts";

const selection: TargetSelection = {
  complexPatterns: { ...OPERAND_PATTERNS, ...ADDRESS_PATTERNS },
  renderers: CONSTANT_RENDERERS,
  predicates: {
    isLoadStoreOfNumBytes: (_, access, bytes) => accessBytes(access) === bytes,
  },
  before: [
    ...COPIES_BEFORE,
    ...MEMORY_BEFORE,
    ...ARITHMETIC_LOWERINGS,
    ...VECTOR_LOWERINGS,
    ...CONSTANTS_BEFORE,
    ...VECTOR_CONSTANTS_BEFORE,
    ...EXTENSIONS_BEFORE,
    ...COMPARES_BEFORE,
    ...BITFIELDS_BEFORE,
  ],
  after: [
    ...COPIES_AFTER,
    ...MEMORY_AFTER,
    ...CONSTANTS_AFTER,
    ...AUTHENTICATION_AFTER,
    ...SYMBOLS_AFTER,
    ...ARITHMETIC_AFTER,
    ...BITFIELDS_AFTER,
    ...EXTENSIONS_AFTER,
    ...COMPARES_AFTER,
    ...SELECTS_AFTER,
    ...BRANCHES_AFTER,
    ...VECTOR_CONSTANTS_AFTER,
    ...VECTORS_AFTER,
    ...STRUCTURES_AFTER,
    ...FRAMES_AFTER,
    ...INTRINSICS_AFTER,
  ],
  classFor: (_, type, bank) => classOfSize(bank, type.bits),
  refuses: ({ fn }) =>
    fn.subtarget.has("strict-align") ? "LLVM's selector does not support +strict-align" : undefined,
  begin: unifyNarrowPhis,
  end: ({ fn }) => measureCallFrames(fn),
};

export default selection;
