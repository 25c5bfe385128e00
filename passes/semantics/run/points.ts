// The places at which the two versions are compared. Selection leaves them alone, so they pair up.
import type { Block } from "../../mir/block.ts";
import { postOrder } from "../../mir/control-flow.ts";
import type { MachineFunction } from "../../mir/function.ts";
import type { Instruction } from "../../mir/instruction.ts";
import type { RegisterOperand } from "../../mir/operands.ts";
import { showOperand } from "../../mir/print/operands.ts";
import { showRegister } from "../../mir/print/registers.ts";
import { isPhysical, type Register } from "../../mir/registers.ts";
import type { RegisterClass } from "../../target/data.ts";
import type { TargetSemantics } from "../hooks.ts";
import { isLeaving } from "../opcodes/calls.ts";

export interface Point {
  /** A `use` is a target instruction that only keeps values alive. An `end` is that of a block that leads nowhere. */
  readonly kind: "block" | "write" | "call" | "use" | "return" | "end";
  /** As messages call it. */
  readonly name: string;
  readonly block: Block;
  readonly instruction?: Instruction;
}

export function physicalOperands({ operands }: Instruction, isDef: boolean): Register[] {
  return operands
    .filter((each): each is RegisterOperand => each.kind === "register" && each.isDef === isDef)
    .map(({ register }) => register)
    .filter(isPhysical);
}

export function overlap(fn: MachineFunction, a: Register, b: Register): boolean {
  return fn.description.overlap(fn.describe(a), fn.describe(b));
}

export function reservedIn(fn: MachineFunction): Register[] {
  const names = fn.module.conventions.reservedRegisters?.(fn) ?? [];
  return names.filter((name) => fn.description.register(name)).map((name) => fn.physical(name));
}

/** Those of the class that are neither reserved nor overlap one that is taken. */
export function freeRegisters(fn: MachineFunction, { members }: RegisterClass, taken: readonly Register[]): Register[] {
  const avoided = [...taken, ...reservedIn(fn)];
  return members.map((name) => fn.physical(name)).filter((each) => !avoided.some((other) => overlap(fn, each, other)));
}

function kindOf(instruction: Instruction, uses: ReadonlySet<string>): Point["kind"] | undefined {
  if (instruction.descriptor.flags.isCall) return "call";
  return isLeaving(instruction) ? "return" : uses.has(instruction.opcode) ? "use" : undefined;
}

/** The selector copies a value to a physical register for an instruction that takes it there. */
function feedsSelectedCode(copy: Instruction, uses: ReadonlySet<string>): boolean {
  const touches = (at: Instruction, isDef: boolean): boolean =>
    physicalOperands(at, isDef).some((each) => overlap(copy.fn, each, copy.register(0)));
  for (let at = copy.next; at; at = at.next) {
    if (touches(at, false)) return at.opcode !== "COPY" && !kindOf(at, uses);
    if (touches(at, true)) break;
  }
  return false;
}

/** In layout order, for the blocks that can be reached. `uses` are the opcodes of that kind of point. */
export function pointsOf(fn: MachineFunction, uses: ReadonlySet<string>, { zeroRegisters }: TargetSemantics): Point[] {
  function pointAt(instruction: Instruction): Omit<Point, "block" | "instruction"> | undefined {
    const kind = kindOf(instruction, uses);
    if (kind === "call") {
      const callee = instruction.operands.find((each) => each.kind === "global" || each.kind === "externalSymbol");
      return {
        kind,
        name: `a call${callee ? ` of ${showOperand(fn, { ...callee, targetFlags: undefined }, "mir")}` : ""}`,
      };
    }
    if (kind) return { kind, name: kind === "return" ? "a return" : instruction.opcode };
    if (instruction.opcode !== "COPY" || !isPhysical(instruction.register(0))) return undefined;
    const register = instruction.register(0);
    if (zeroRegisters?.includes(fn.describe(register).name) || feedsSelectedCode(instruction, uses)) return undefined;
    return { kind: "write", name: `a write of ${showRegister(fn, register)}` };
  }

  const reached = new Set(postOrder(fn.blocks[0]));
  return fn.blocks.flatMap((block, index) => {
    if (!reached.has(block)) return [];
    const points: Point[] = block.predecessors.length > 0 ? [{ kind: "block", name: `bb.${index}`, block }] : [];
    for (const instruction of block.instructions()) {
      const point = pointAt(instruction);
      if (point) points.push({ ...point, block, instruction });
      if (point && (point.kind === "return" || instruction.descriptor.flags.isReturn)) return points;
    }
    return block.successors.length > 0 ? points : [...points, { kind: "end", name: "the end", block }];
  });
}
