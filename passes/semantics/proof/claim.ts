// States, as one term, that some input tells two programs apart. It mirrors observe.ts and footprint.ts.
import { granuleOf } from "../footprint.ts";
import { type Value, wrongBits } from "../machine/cell.ts";
import { eventsAgree } from "../machine/events.ts";
import { mayMove } from "../machine/memory.ts";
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
  const added = after.memory.touches.flatMap(({ address: start, size, isStore, addressSpace, section }) => {
    const allowed = before.memory.touches.filter(
      (other) => other.addressSpace === addressSpace && (other.isStore || !isStore) && mayMove(other.section, section),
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

/** Each pair of values to compare, with the condition on which it counts. With `exit`, only in so many events. */
function* observed(
  before: Trace,
  after: Trace,
  { terms }: World,
  exit?: number,
): Generator<readonly [Value, Value, Term]> {
  function* inMemory(histories: readonly History[], counts: (address: Term) => Term): ReturnType<typeof observed> {
    const addresses = new Set(histories.flat().flatMap((entry) => ("address" in entry ? [entry.address] : [])));
    for (const address of addresses)
      yield [before.memory.byteAt(address, histories[0]), after.memory.byteAt(address, histories[1]), counts(address)];
  }
  for (const [index, { values, memory }] of before.events.slice(0, exit).entries()) {
    const other = after.events[index];
    for (const [at, value] of values.slice(0, other.values.length).entries())
      yield [value, other.values[at], terms.true];
    if (memory) yield* inMemory([memory, other.memory!], (address) => before.memory.isShared(address));
  }
  if (before.hasTrapped || exit !== undefined) return;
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

/** For a run to the end, or one in which the program exits at event number `exit`, counting from 1. */
function claimOnPaths(before: Trace, after: Trace, world: World, exit?: number): Claim {
  const { terms } = world;
  const [first, second] = [before, after].map(({ events }) => events.slice(0, exit));
  const isMatched = first.length === second.length && first.every(({ kind }, at) => eventsAgree(kind, second[at].kind));
  const isUndefined = (trace: Trace): Term => (exit === undefined ? trace : trace.events[exit - 1]).isUndefined;
  const pairs = isMatched ? [...observed(before, after, world, exit)] : [];
  const wrong = pairs.map(([a, b, counts]) => counts.and(wrongBits(a, b).ne(0)));
  const adds = exit === undefined && isMatched ? addsAccess(before, after, world) : terms.false;
  const differs = isMatched ? terms.any([isUndefined(after), adds, ...wrong]) : terms.true;
  const unlike = before.isOverstated.is(0)
    ? []
    : pairs.map(([a, b, counts]) => counts.and(a.bits.ne(b.bits).or(b.poison.ne(0))));
  const isTaken = before.isTaken.and(after.isTaken);
  return {
    differs: isTaken.and(isUndefined(before).not()).and(differs),
    isUnsure: isTaken.and(before.isOverstated).and(terms.any([isUndefined(before), ...unlike])),
  };
}

/** An exit matters only if undefined behaviour may follow it. */
const exitsOf = ({ events, isUndefined }: Trace): number[] =>
  events.flatMap((event, at) => (event.kind.mayExit && event.isUndefined !== isUndefined ? at + 1 : []));

export function claimOf(before: Program, after: Program, input: SymbolicInput): Claim {
  const { world } = before;
  const claims = tracesOf(before, input).flatMap((first) =>
    tracesOf(after, input, first).flatMap((second) =>
      [undefined, ...exitsOf(first)].map((exit) => claimOnPaths(first, second, world, exit)),
    ),
  );
  const isValid = objectsLieApart(world);
  const some = (key: keyof Claim): Term => world.terms.any(claims.map((claim) => claim[key])).and(isValid);
  return { differs: some("differs"), isUnsure: some("isUnsure") };
}
