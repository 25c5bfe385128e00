// States, as one term, that some input tells two programs apart. It mirrors observe.ts and footprint.ts.
import { granuleOf } from "../footprint.ts";
import { type Value, wrongBits } from "../machine/cell.ts";
import { eventsAgree } from "../machine/events.ts";
import type { Program } from "../machine/program.ts";
import type { World } from "../machine/world.ts";
import { pairWrites } from "../observe.ts";
import type { Term } from "../terms/term.ts";
import type { SymbolicInput } from "./inputs.ts";
import { type History, isWithin } from "./memory.ts";
import { type Trace, tracesOf } from "./trace.ts";

/** As machine/layout.ts places them. */
function objectsLieApart({ objects, terms }: World): Term {
  const all = [...objects.values()];
  const placed = all.map((object, index) => {
    const { address, size, align, mayBeNull } = object;
    const meets = all
      .slice(0, index)
      .map((other) =>
        other.address
          .ne(0)
          .and(isWithin(address, other.address, other.size).or(isWithin(other.address, address, size))),
      );
    const isValid = address
      .and(align - 1)
      .eq(0)
      .and(address.not().atLeast(size))
      .and(terms.any(meets).not());
    return mayBeNull ? address.eq(0).or(isValid) : address.ne(0).and(isValid);
  });
  return terms.all(placed);
}

function addsAccess(before: Trace, after: Trace, { terms }: World): Term {
  const added = after.memory.touches.flatMap(({ address: start, size, isStore, addressSpace }) => {
    const allowed = before.memory.touches.filter(
      (other) => other.addressSpace === addressSpace && (other.isStore || !isStore),
    );
    // BEFORE's addresses have their stated alignment, or it is undefined.
    const reaches = allowed.map((other) => ({
      ...other,
      size: isStore ? other.size : Math.ceil(other.size / granuleOf(other)) * granuleOf(other),
    }));
    const isOwn = after.memory.isIn(start, ({ isBounded }) => isBounded === true);
    return Array.from({ length: size }, (_, at) =>
      terms.any([isOwn, ...reaches.map((other) => isWithin(start.add(at), other.address, other.size))]).not(),
    );
  });
  return terms.any(added);
}

/** Each pair of values to compare, with the condition on which it counts. */
function* observed(before: Trace, after: Trace, { terms }: World): Generator<readonly [Value, Value, Term]> {
  function* inMemory(histories: readonly History[], counts: (address: Term) => Term): ReturnType<typeof observed> {
    const addresses = new Set(histories.flat().flatMap((entry) => ("address" in entry ? [entry.address] : [])));
    for (const address of addresses)
      yield [before.memory.byteAt(address, histories[0]), after.memory.byteAt(address, histories[1]), counts(address)];
  }
  for (const [index, { values, memory }] of before.events.entries()) {
    const other = after.events[index];
    for (const [at, value] of values.slice(0, other.values.length).entries())
      yield [value, other.values[at], terms.true];
    if (memory) yield* inMemory([memory, other.memory!], (address) => before.memory.isShared(address));
  }
  if (before.hasTrapped) return;
  const isCompared = (address: Term): Term =>
    before.memory.isIn(address, ({ visibility }) => visibility === "hidden").not();
  yield* inMemory([before.memory.release(), after.memory.release()], isCompared);
  const pairs = pairWrites(before.writes, after.writes, ({ place }) => [
    before.readRegister(place),
    after.readRegister(place),
  ]);
  for (const { value, after: other } of pairs) yield [value, other, terms.true];
}

/** `differs` can be confirmed by a run. `isUnsure` holds where BEFORE's masks may hide a difference. */
export interface Claim {
  readonly differs: Term;
  readonly isUnsure: Term;
}

function claimOnPaths(before: Trace, after: Trace, world: World): Claim {
  const { terms } = world;
  const isMatched =
    before.events.length === after.events.length &&
    before.events.every(({ kind }, at) => eventsAgree(kind, after.events[at].kind));
  const pairs = isMatched ? [...observed(before, after, world)] : [];
  const wrong = pairs.map(([a, b, counts]) => counts.and(wrongBits(a, b).ne(0)));
  const differs = isMatched ? terms.any([after.isUndefined, addsAccess(before, after, world), ...wrong]) : terms.true;
  const unlike = before.isOverstated.is(0)
    ? []
    : pairs.map(([a, b, counts]) => counts.and(a.bits.ne(b.bits).or(b.poison.ne(0))));
  const isTaken = before.isTaken.and(after.isTaken);
  return {
    differs: isTaken.and(before.isUndefined.not()).and(differs),
    isUnsure: isTaken.and(before.isOverstated).and(terms.any([before.isUndefined, ...unlike])),
  };
}

export function claimOf(before: Program, after: Program, input: SymbolicInput): Claim {
  const { world } = before;
  const claims = tracesOf(before, input).flatMap((first) =>
    tracesOf(after, input, first).map((second) => claimOnPaths(first, second, world)),
  );
  const isValid = objectsLieApart(world);
  const some = (key: keyof Claim): Term => world.terms.any(claims.map((claim) => claim[key])).and(isValid);
  return { differs: some("differs"), isUnsure: some("isUnsure") };
}
