// Atomic operations. Widening changes only the registers: the memory operand still says how much is accessed.
import { converting } from "../convert.ts";
import { byTypeIndex, type Family, family, replacing } from "../family.ts";

const lowerExchangeWithSuccess = replacing(
  ({ fn, build }, [result, success, address, expected, desired], { instruction }) => {
    const old = fn.registers.clone(result);
    build.emit("G_ATOMIC_CMPXCHG", [old], [address, expected, desired], { memory: instruction.memory });
    build.icmp("eq", success, old, expected);
    build.copy(result, old);
  },
);

const UPDATES = `G_ATOMICRMW_XCHG G_ATOMICRMW_ADD G_ATOMICRMW_SUB G_ATOMICRMW_AND G_ATOMICRMW_OR G_ATOMICRMW_XOR
  G_ATOMICRMW_MIN G_ATOMICRMW_MAX G_ATOMICRMW_UMIN G_ATOMICRMW_UMAX`;

export const ATOMICS: Family = family({
  widenScalar: {
    [UPDATES]: byTypeIndex(converting("G_TRUNC", null, "G_ANYEXT")),
    G_ATOMIC_CMPXCHG: byTypeIndex(converting("G_TRUNC", null, "G_ANYEXT", "G_ANYEXT")),
    G_ATOMIC_CMPXCHG_WITH_SUCCESS: byTypeIndex(
      converting("G_TRUNC", null, null, "G_ANYEXT", "G_ANYEXT"),
      converting(null, "G_TRUNC"),
    ),
  },
  lower: { G_ATOMIC_CMPXCHG_WITH_SUCCESS: lowerExchangeWithSuccess },
});
