// Carries out a rule that has matched.
import { unreachable } from "../../support/unreachable.ts";
import { Flag, RegisterFlag } from "../mir/flags.ts";
import type { Instruction } from "../mir/instruction.ts";
import { def, immediate, type Operand, type RegisterOperand, use } from "../mir/operands.ts";
import { isPhysical, NO_REGISTER, type Register } from "../mir/registers.ts";
import type { ComplexParts, MatchResult } from "../rules/matcher/match.ts";
import type { BuildAction, CustomRenderer, OperandPlace, RegisterRole, Renderer } from "../rules/rule.ts";
import { releaseHas } from "../target/releases.ts";
import { typeNamed } from "../target/types.ts";
import { constrainOperand } from "./constrain.ts";
import type { Selection } from "./selection.ts";

/** The operand that each of a rule's custom renderers makes. */
export type Rendered = ReadonlyMap<CustomRenderer, Operand>;

interface Application {
  readonly selection: Selection;
  readonly matched: readonly Instruction[];
  /** By instruction and operand. */
  readonly complex: readonly (readonly ComplexParts[])[];
  readonly temporaries: Register[];
  readonly rendered: Rendered;
}

function inRole(register: Register, role: RegisterRole): RegisterOperand {
  if (role !== "deadDef") return role === "use" ? use(register) : def(register);
  // LLVM's match tables mark such a physical register as renamable too.
  return def(register, RegisterFlag.Dead | (isPhysical(register) ? RegisterFlag.Renamable : 0));
}

function render(renderer: Renderer, application: Application): Operand | readonly Operand[] {
  const { selection, matched } = application;
  const operandAt = (place: OperandPlace): Operand => matched[place.instruction].operands[place.operand];
  const narrowed = (operand: Operand, name: string | undefined): Operand =>
    name === undefined || operand.kind !== "register"
      ? operand
      : { ...operand, flags: 0, subRegister: Number(selection.subRegisterIndex(name)) };

  switch (renderer.kind) {
    case "copy":
      return narrowed(operandAt(renderer.from), renderer.subRegister);
    case "copyOrZero": {
      const operand = operandAt(renderer.from);
      const isZero = operand.kind === "register" && selection.constant(operand.register) === 0n;
      return isZero ? use(selection.fn.physical(renderer.register)) : operand;
    }
    case "constantValue": {
      const operand = matched[renderer.instruction].operands[1];
      return operand.kind === "integer" ? immediate(operand.value) : operand;
    }
    case "immediate":
      return immediate(BigInt(renderer.value));
    case "subRegisterIndex":
      return immediate(selection.subRegisterIndex(renderer.name));
    case "register":
      return inRole(renderer.name === undefined ? NO_REGISTER : selection.fn.physical(renderer.name), renderer.role);
    case "temporary":
      return narrowed(inRole(application.temporaries[renderer.id], renderer.role), renderer.subRegister);
    case "complex": {
      const { from, part, subRegister } = renderer;
      const parts = application.complex[from.instruction][from.operand];
      const operands = ([] as Operand[]).concat(...(part === undefined ? parts : [parts[part]]));
      return operands.map((operand) => narrowed(operand, subRegister));
    }
    case "custom":
      return application.rendered.get(renderer)!;
    default:
      return unreachable(renderer);
  }
}

function deadIfDef(operand: Operand): Operand {
  return operand.kind === "register" && operand.isDef
    ? { ...operand, flags: operand.flags | RegisterFlag.Dead }
    : operand;
}

function build(action: BuildAction, application: Application): Instruction {
  const { matched } = application;
  const [root] = matched;
  const { fn, debugLocation } = root;
  const implicit = fn.implicitOperands(action.opcode).map(deadIfDef);
  if (action.reusesRoot) {
    root.setOpcode(action.opcode);
    for (const operand of implicit) root.addOperand(operand);
    return root;
  }
  // Loops, since flatMap is several times slower and this runs for every instruction.
  const operands: Operand[] = [];
  for (const renderer of action.operands) {
    const rendered = render(renderer, application);
    if ("kind" in rendered) operands.push(rendered);
    else operands.push(...rendered);
  }
  operands.push(...implicit);
  const accesses = action.takesMemory ? matched.filter(({ memory }) => memory.length > 0) : [];
  const memory = accesses.length > 1 ? accesses.flatMap((each) => each.memory) : accesses.at(0)?.memory;
  return root.block!.insert(fn.create(action.opcode, operands, { debugLocation, memory }), root);
}

/** Leaves the root in its block, unless the rule reuses it, for the caller to erase. */
export function applyRule(attempt: MatchResult, selection: Selection, rendered: Rendered): void {
  const { flags: all, descriptor, fn } = attempt.instructions[0];
  const flags = releaseHas(fn.module.target.release, "dropsLateFlags") ? all & (Flag.NoMerge * 2 - 1) : all;
  const complex: ComplexParts[][] = [];
  for (const { match, instruction, operand } of attempt.complex)
    (complex[instruction] ??= [])[operand] = typeof match === "function" ? match() : match;
  const application: Application = { selection, matched: attempt.instructions, complex, temporaries: [], rendered };
  const built = new Map<number, Instruction>();
  for (const action of attempt.rule.actions) {
    switch (action.kind) {
      case "temporary":
        application.temporaries[action.id] = selection.register(typeNamed(action.type)!);
        break;
      case "build":
        built.set(action.id, build(action, application));
        break;
      case "constrain":
        constrainOperand(built.get(action.built)!, action.operand, selection.registerClass(action.registerClass));
        break;
      case "constrainAll":
        selection.constrainOperands(built.get(action.built)!);
        break;
      default:
        unreachable(action);
    }
  }
  for (const instruction of built.values()) {
    const isQuiet = instruction.descriptor.flags.mayRaiseFPException && !descriptor.flags.mayRaiseFPException;
    instruction.setFlags(flags | (isQuiet ? Flag.NoFPExcept : 0));
  }
}
