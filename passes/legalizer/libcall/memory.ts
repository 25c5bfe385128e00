// Routines that work through pointers: blocks of memory, atomics, and the floating-point environment.
import { registersOf } from "../../mir/analysis/definitions.ts";
import { scalar } from "../../target/types.ts";
import { type Family, family } from "../family.ts";
import type { Rewrite } from "../hooks.ts";
import { stackTemporary } from "../memory/stack.ts";
import { callRoutine } from "./call.ts";

/** The last operand says whether it may be a tail call. */
const onBlock =
  (routine: string): Rewrite =>
  (cx, instruction) =>
    callRoutine(cx, {
      routine,
      args: registersOf(instruction).map((register) => ({ register })),
      replaces: instruction.operand(instruction.explicitCount - 1, "immediate").value ? instruction : undefined,
    });

function gettingState(routine: string): Rewrite {
  return (cx, instruction) => {
    const state = instruction.register(0);
    const { address, access } = stackTemporary(cx, cx.typeOf(state));
    const outcome = callRoutine(cx, { routine, args: [{ register: address }] });
    if (outcome === "replaced") cx.build.load(state, address, access("load", cx.typeOf(state)));
    return outcome;
  };
}

function settingState(routine: string): Rewrite {
  return (cx, instruction) => {
    const state = instruction.register(0);
    const { address, access } = stackTemporary(cx, cx.typeOf(state));
    cx.build.store(state, address, access("store", cx.typeOf(state)));
    return callRoutine(cx, { routine, args: [{ register: address }] });
  };
}

/** glibc takes the address -1 for the default state. */
function resettingState(routine: string): Rewrite {
  return (cx, instruction) => {
    const { fn, build } = cx;
    const pointer = fn.dataLayout.pointerType(fn.dataLayout.globalsAddressSpace);
    const register = build.cast(build.fresh(pointer), build.constant(scalar(pointer.bits), -1));
    return callRoutine(cx, { routine, args: [{ register }], replaces: instruction });
  };
}

const atomic: Rewrite = (cx, instruction) => cx.target.calls?.atomic?.(cx, instruction) ?? "unable";

export const MEMORY_CALLS: Family = family({
  libcall: {
    G_MEMCPY: onBlock("memcpy"),
    G_MEMMOVE: onBlock("memmove"),
    G_MEMSET: onBlock("memset"),
    G_BZERO: onBlock("bzero"),
    "G_ATOMIC_CMPXCHG G_ATOMICRMW_XCHG G_ATOMICRMW_ADD G_ATOMICRMW_SUB G_ATOMICRMW_AND G_ATOMICRMW_OR G_ATOMICRMW_XOR":
      atomic,
    G_GET_FPENV: gettingState("fegetenv"),
    G_GET_FPMODE: gettingState("fegetmode"),
    G_SET_FPENV: settingState("fesetenv"),
    G_SET_FPMODE: settingState("fesetmode"),
    G_RESET_FPENV: resettingState("fesetenv"),
    G_RESET_FPMODE: resettingState("fesetmode"),
  },
});
