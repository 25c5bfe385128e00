// Random AArch64 functions that touch memory and the outside, each with a twin in which one effect or address is wrong.
// Each change is made where it must matter, so every twin counts.
import type { Dice } from "../passes/generate/dice.ts";

export const EFFECTS_MODULE = `  @g = external global [64 x i64], align 4
  @w = extern_weak global i8
  declare void @ext(ptr)
`;

/** Some lines, and wrong forms of them. */
interface Statement {
  readonly text: string;
  readonly mutants: readonly string[];
}

const CALL = "$x0 = COPY %frame\nBL @ext, csr_aarch64_aapcs, implicit-def $lr, implicit $sp, implicit $x0";
const WEAKER: Readonly<Record<string, string>> = {
  volatile: "",
  monotonic: "",
  acquire: "monotonic",
  release: "monotonic",
  seq_cst: "monotonic",
};
const [ACQUIRE, RELEASE, SEQ_CST] = [4, 5, 7];

function statement(dice: Dice, n: number): Statement {
  const bits = dice.pick([16, 32, 64]);
  const base = dice.word("%p %q %global %frame");
  const setUp = `%o${n}:_(s64) = G_CONSTANT i64 ${32 * n}\n%a${n}:_(p0) = G_PTR_ADD ${base}, %o${n}
%far${n}:_(p0) = G_PTR_ADD %beyond, %o${n}\n%v${n}:_(s64) = G_ADD %x, %o${n}\n`;
  const access = (size: number): string => `(s${size}), align ${Math.min(size / 8, 4)}`;
  const typed = (kind: string, order: string): string =>
    order === "volatile" ? `volatile ${kind}` : `${kind} ${order}`;
  const load = (order = "", size = bits, from = `%a${n}`): string =>
    `%l${n}:_(s64) = G_${size < 64 ? "ZEXT" : ""}LOAD ${from} :: (${typed("load", order)} ${access(size)})`;
  const store = (order = "", size = bits): string =>
    `G_STORE %v${n}, %a${n} :: (${typed("store", order)} ${access(size)})`;
  const keep = (register: string): string => `$x${19 + n} = COPY ${register}`;
  const kept = keep(`%l${n}`);
  const of = (text: string, ...mutants: string[]): Statement => ({
    text: setUp + text,
    mutants: mutants.map((each) => setUp + each),
  });
  const inOrder = (first: string, second: string, last = ""): Statement =>
    of(`${first}\n${second}\n${last}`, `${second}\n${first}\n${last}`);
  const bitsOf = (pointer: string): string => `%i${n}:_(s64) = G_PTRTOINT ${pointer}\n`;

  return dice.pick<() => Statement>([
    () => {
      const order = dice.word("volatile monotonic acquire seq_cst");
      return of(
        load(order),
        "",
        load(WEAKER[order]),
        load(order, bits / 2),
        `${load(order)}\n${load(order).replace("%l", "%m")}`,
      );
    },
    () => {
      const order = dice.word("volatile monotonic release seq_cst");
      return of(
        store(order),
        store(WEAKER[order]),
        `${store(order)}\n${store(order)}`,
        `${store(order, bits / 2)}\n${store()}`,
      );
    },
    () => {
      const update = (order: string): string =>
        `%l${n}:_(s64) = G_ATOMICRMW_ADD %a${n}, %v${n} :: (load store ${order} (s64), align 4)`;
      return of(
        update("acq_rel"),
        update(dice.word("acquire release monotonic")),
        update('syncscope("singlethread") acq_rel'),
      );
    },
    () => of(`G_FENCE ${SEQ_CST}, 1`, "", `G_FENCE ${dice.pick([ACQUIRE, RELEASE])}, 1`, `G_FENCE ${SEQ_CST}, 0`),
    () => inOrder(load("volatile"), store("volatile")),
    () => inOrder(dice.pick([CALL, `G_FENCE ${ACQUIRE}, 1`]), load(), kept),
    () => inOrder(load(), CALL, kept),
    () => inOrder(store(), dice.pick([CALL, `G_FENCE ${RELEASE}, 1`])),
    () =>
      of(
        "",
        load("", bits, `%far${n}`),
        `${load("", 64, `%far${n}`)}\nG_STORE %l${n}, %far${n} :: (store ${access(64)})`,
      ),
    () =>
      of(`${load("", 32, `%far${n}`)}\n${kept}`, `${load("", 32, `%far${n}`).replace("align 4", "align 16")}\n${kept}`),
    () => {
      const inSpace = (space: number): string =>
        `%s${n}:_(p${space}) = G_INTTOPTR %v${n}\n${load("", bits, `%s${n}`).replace("),", `), addrspace ${space},`)}\n${kept}`;
      return of(inSpace(1), inSpace(3));
    },
    () => {
      const low = `%t${n}:_(s32) = G_TRUNC %i${n}\n%z${n}:_(s64) = G_${dice.word("Z S")}EXT %t${n}\n${keep(`%z${n}`)}`;
      return of(bitsOf(`%a${n}`) + keep(`%i${n}`), bitsOf(`%a${n}`) + low);
    },
    () => {
      const offset = (opcode: string): string =>
        `${bitsOf("%global")}%k${n}:_(s64) = G_CONSTANT i64 ${4 << n}\n%r${n}:_(s64) = ${opcode} %i${n}, %k${n}\n${keep(`%r${n}`)}`;
      return of(offset("G_ADD"), offset("G_OR"));
    },
    () => {
      const test = `%w${n}:_(p0) = G_GLOBAL_VALUE @w\n%n${n}:_(p0) = G_CONSTANT i64 0\n%r${n}:_(s64) = G_ICMP intpred(ne), %w${n}, %n${n}\n`;
      return of(test + keep(`%r${n}`), `%r${n}:_(s64) = G_CONSTANT i64 1\n${keep(`%r${n}`)}`);
    },
  ])();
}

const ENTRY = `%p:_(p0) = COPY $x0\n%q:_(p0) = COPY $x1\n%x:_(s64) = COPY $x2\n%page:_(s64) = G_CONSTANT i64 4096
%beyond:_(p0) = G_PTR_ADD %p, %page\n%global:_(p0) = G_GLOBAL_VALUE @g\n%frame:_(p0) = G_FRAME_INDEX %stack.0\n$x8 = COPY %frame`;

/** The function and its twin. */
export function effectMutant(name: string, dice: Dice): [string, string] {
  const exit = {
    text: "$x0 = COPY %x\nRET_ReallyLR implicit $x0",
    mutants: ["$x0 = COPY %x", "$x0 = COPY %x\nRET_ReallyLR"],
  };
  const statements = [...Array.from({ length: 2 + dice.below(5) }, (_, n) => statement(dice, n)), exit];
  const spoilt = dice.chance(5) ? exit : dice.pick(statements.slice(0, -1));
  const document = (textOf: (each: Statement) => string): string => {
    const lines = [ENTRY, ...statements.map(textOf)].join("\n").split("\n").filter(Boolean);
    return `---\nname: ${name}\nstack: [{ id: 0, size: 256, alignment: 4 }]\nbody: |\n  bb.0:\n    ${lines.join("\n    ")}\n...\n`;
  };
  return [document(({ text }) => text), document((each) => (each === spoilt ? dice.pick(each.mutants) : each.text))];
}
