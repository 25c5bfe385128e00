// How random functions are called on the built-in targets, by triple.
import type { RandomMachine } from "mirlit/target";

const RISCV = { arguments: ["$x10", "$x11", "$x12", "$x13", "$x14"], return: "PseudoRET" };

export const RANDOM_MACHINES = {
  aarch64: { wordBits: 64, arguments: ["$x0", "$x1", "$x2", "$x3", "$x4"], return: "RET_ReallyLR" },
  riscv32: { wordBits: 32, ...RISCV },
  riscv64: { wordBits: 64, ...RISCV },
} as const satisfies Record<string, RandomMachine>;
