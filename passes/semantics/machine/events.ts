// What the outside world sees, in order: calls, returns, traps, fences, and volatile and atomic accesses.
import type { AtomicOrdering, MemoryOperand } from "../../mir/memory.ts";
import type { Type } from "../../target/types.ts";

export interface EventKind {
  /** As in "a call of @f". */
  readonly name: string;
  /** Both versions must have the same. A return after a routine has none, and matches any return. */
  readonly key: string | undefined;
  readonly operands: readonly { readonly label: string; readonly type: Type }[];
  /** Whether it is observable by itself, whatever its operands are. */
  readonly isEffect: boolean;
  readonly isReturn?: boolean;
  /** AFTER must give each of these, and may give more. */
  readonly guarantees?: readonly string[];
  /** Others may read memory here, so it is compared. */
  readonly releases?: boolean;
  /** They only read it, so a load may move past. */
  readonly onlyReads?: boolean;
  /** The program may end here, so undefined behaviour later on excuses nothing before it. */
  readonly mayExit?: boolean;
  /** Others may have written memory by now. */
  readonly acquires?: boolean;
  /** Why a pass may be right to put other events in its place. */
  readonly mayChange?: string;
}

/** The name of the input that an event gives back. */
export const receivedInput = (name: string, event: number): string => `${name} from event ${event}`;

export function eventsAgree(before: EventKind, after: EventKind): boolean {
  if (before.key === undefined || after.key === undefined) return before.isReturn === after.isReturn;
  const { operands, guarantees = [] } = before;
  return (
    before.key === after.key &&
    guarantees.every((each) => after.guarantees?.includes(each)) &&
    operands.length === after.operands.length &&
    after.operands.every(({ label, type }, at) => label === operands[at].label && type.bits === operands[at].type.bits)
  );
}

export const IMPLIED: Readonly<Record<AtomicOrdering, readonly string[]>> = {
  unordered: ["unordered"],
  monotonic: ["unordered", "monotonic"],
  acquire: ["unordered", "monotonic", "acquire"],
  release: ["unordered", "monotonic", "release"],
  acq_rel: ["unordered", "monotonic", "acquire", "release"],
  seq_cst: ["unordered", "monotonic", "acquire", "release", "seq_cst"],
};

export type Ordering = Pick<MemoryOperand, "isVolatile" | "ordering" | "failureOrdering" | "syncScope">;

/** For a volatile or atomic access of that many bits. Unless it `isNative`, a target may have to split it. */
export function accessEvent(
  what: "load" | "store" | "update",
  bits: number,
  { isVolatile, ordering, failureOrdering, syncScope }: Ordering,
  operands: EventKind["operands"],
  isNative: boolean,
): EventKind {
  const implied = [ordering, failureOrdering].flatMap((each) => (each ? IMPLIED[each] : []));
  const isOneThread = syncScope === "singlethread";
  const traits = [isVolatile && "volatile", syncScope, ordering, failureOrdering].filter(Boolean);
  return {
    name: `a ${bits}-bit ${traits.join(" ")} ${what}`,
    key: `${what} ${bits} ${isOneThread ? "" : (syncScope ?? "")}`,
    operands,
    isEffect: true,
    guarantees: [
      ...implied,
      ...(failureOrdering ? IMPLIED[failureOrdering].map((each) => `${each} on failure`) : []),
      ...(isVolatile ? ["volatile"] : []),
      ...(ordering && !isOneThread ? ["all threads"] : []),
    ],
    mayExit: isVolatile && what !== "load",
    releases: what !== "load" && implied.includes("release"),
    acquires: what !== "store" && implied.includes("acquire"),
    mayChange:
      ordering === "unordered" && !isVolatile
        ? "an unordered access has changed, as it may if it is not torn"
        : !ordering && !isNative
          ? `a volatile access of ${bits} bits has changed, as it may if the target has none of its type and alignment`
          : undefined,
  };
}
