// Atomic operations. Widening changes only the registers: the memory operand still says how much is accessed.
import { registersOf } from "../../mir/analysis/definitions.ts";
import { converting } from "../convert.ts";
import { byTypeIndex, type Family } from "../family.ts";
import type { Rewrite } from "../hooks.ts";

const lowerExchangeWithSuccess: Rewrite = ({ fn, build }, instruction) => {
  const [result, success, address, expected, desired] = registersOf(instruction);
  const old = fn.registers.clone(result);
  build.emit("G_ATOMIC_CMPXCHG", [old], [address, expected, desired], { memory: instruction.memory });
  build.icmp("eq", success, old, expected);
  build.copy(result, old);
  return "replaced";
};

const UPDATES = "XCHG ADD SUB AND OR XOR MIN MAX UMIN UMAX".replaceAll(/\w+/g, "G_ATOMICRMW_$&");

export const ATOMICS: Family = {
  widenScalar: {
    [UPDATES]: byTypeIndex(converting("G_TRUNC", null, "G_ANYEXT")),
    G_ATOMIC_CMPXCHG: byTypeIndex(converting("G_TRUNC", null, "G_ANYEXT", "G_ANYEXT")),
    G_ATOMIC_CMPXCHG_WITH_SUCCESS: byTypeIndex(
      converting("G_TRUNC", null, null, "G_ANYEXT", "G_ANYEXT"),
      converting(null, "G_TRUNC"),
    ),
  },
  lower: { G_ATOMIC_CMPXCHG_WITH_SUCCESS: lowerExchangeWithSuccess },
};
