// Terms as SMT-LIB text, and the solver's answer.
import { getOrAdd } from "../../../support/maps.ts";
import { PRIMITIVES } from "./primitives.ts";
import { partsOf, type Term } from "./term.ts";

const sortOf = ({ width }: Term): string => `(_ BitVec ${width})`;
const nameOf = ({ kind, id, value, width }: Term): string =>
  kind === "constant" ? `(_ bv${value} ${width})` : `t${id}`;

/** A script that asks whether `claim` can hold, and then for the values of `wanted`. */
export function scriptOf(claim: Term, wanted: readonly Term[]): string {
  const functions = new Map<string, string>();
  const lines: string[] = [];
  for (const term of partsOf([claim, ...wanted])) {
    const { kind, width, operands, detail } = term;
    const names = operands.map(nameOf);
    const define = (body: string): number => lines.push(`(define-fun ${nameOf(term)} () ${sortOf(term)} ${body})`);
    if (kind === "variable") lines.push(`(declare-fun ${nameOf(term)} () ${sortOf(term)})`);
    else if (kind === "opaque") {
      const signature = `(${operands.map(sortOf).join(" ")}) ${sortOf(term)}`;
      const name = getOrAdd(functions, `${detail} ${signature}`, () => {
        lines.push(`(declare-fun f${functions.size} ${signature})`);
        return `f${functions.size}`;
      });
      define(names.length > 0 ? `(${name} ${names.join(" ")})` : name);
    } else if (kind !== "constant")
      define(PRIMITIVES[kind].smt(names, { width, widths: operands.map((each) => each.width), start: Number(detail) }));
  }
  return [
    "(set-option :produce-models true)",
    `(set-logic ${functions.size > 0 ? "QF_UFBV" : "QF_BV"})`,
    ...lines,
    `(assert (= ${nameOf(claim)} #b1))`,
    "(check-sat)",
    ...(wanted.length > 0 ? [`(get-value (${wanted.map(nameOf).join(" ")}))`] : []),
    "",
  ].join("\n");
}

/** The answer to `get-value`, by the ID of each term. */
export function valuesIn(output: string): Map<number, bigint> {
  const pairs = output.matchAll(/\(\s*t(\d+)\s+(?:#([bx][\da-fA-F]+)|\(_ bv(\d+) \d+\))\s*\)/g);
  return new Map(Array.from(pairs, ([, id, digits, decimal]) => [Number(id), BigInt(decimal ?? `0${digits}`)]));
}
