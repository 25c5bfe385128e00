// What a name means at a point of the text.
import type { Body } from "./body.ts";
import { computed, type Expression, evaluate, type Frame } from "./expression.ts";
import type { Type } from "./types.ts";
import type { Value } from "./values.ts";

/** The shape of the frames of a class, multiclass, def, loop body or file. */
export interface Layout {
  readonly level: number;
  slotCount: number;
}

export interface Variable {
  readonly expression: Expression;
  /** Whether its value uses NAME. In a multiclass, a def name that does not is prefixed with NAME. */
  readonly mentionsName: boolean;
}

export class Scope {
  readonly outer: Scope | undefined;
  readonly layout: Layout;
  /** Set where a record's fields come into view. */
  readonly record: Body | undefined;
  variables: Map<string, Variable> | undefined = undefined;
  /** Set in the body of a `foreach`. */
  loopVariable: string | undefined = undefined;

  constructor(outer: Scope | undefined, layout: Layout, record?: Body) {
    this.outer = outer;
    this.layout = layout;
    this.record = record;
  }

  bind(name: string, expression: Expression, mentionsName = false): void {
    (this.variables ??= new Map()).set(name, { expression, mentionsName });
  }

  /** The variable of the nearest `foreach` that has this name. */
  findLoopVariable(name: string): Variable | undefined {
    return this.loopVariable === name ? this.variables?.get(name) : this.outer?.findLoopVariable(name);
  }

  /** A new slot in this scope's frames, which `fill` fills when it is first read. */
  slot(type: Type, fill: (frame: Frame) => Value): Expression {
    const { level } = this.layout;
    const index = this.layout.slotCount++;
    return computed(type, (from) => {
      let frame = from;
      while (frame.level !== level) frame = frame.outer as Frame;
      const known = frame.slots[index];
      if (known !== undefined) return known;
      return (frame.slots[index] = fill(frame));
    });
  }

  /** The next template argument. */
  parameter(type: Type, fallback: Expression | undefined): Expression {
    const index = this.layout.slotCount;
    return this.slot(type, (frame) => {
      const given = frame.args?.[index];
      if (given) return evaluate(given, frame.outer as Frame);
      return fallback ? evaluate(fallback, frame) : null;
    });
  }
}
