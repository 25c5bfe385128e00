// Builds one call of a runtime routine, in the target's calling convention.
import { InputError } from "../../../support/diagnostics.ts";
import type { Instruction } from "../../mir/instruction.ts";
import type { IrType } from "../../mir/ir/module.ts";
import { immediate, implicitDef, implicitUse } from "../../mir/operands.ts";
import { isPhysical, type Register } from "../../mir/registers.ts";
import type { Legalization, LegalizeResult } from "../hooks.ts";
import { splitEvenly } from "../parts.ts";
import type { CallValue, Placement } from "./hooks.ts";

export interface Call {
  /** By its usual name. Absent if there is none for these types. */
  readonly routine: string | undefined;
  readonly args: readonly CallValue[];
  readonly result?: CallValue;
  /** The instruction that the call wholly replaces. If a return follows it, the call may become a jump. */
  readonly replaces?: Instruction;
}

const RETURNS_FIRST_ARGUMENT = new Set<string | undefined>(["memcpy", "memmove", "memset"]);

/** The caller promises these of its result, and a routine would not keep the promise. */
const RESULT_PROMISES =
  "zeroext signext inreg noext noundef align range nofpclass dereferenceable dereferenceable_or_null".split(" ");

export function callRoutine(cx: Legalization, { routine: usual, args, result, replaces }: Call): LegalizeResult {
  const { fn, build, machine } = cx;
  const { calls } = cx.target;
  const routine = usual !== undefined && calls?.routineName ? calls.routineName(usual, machine) : usual;
  const placements = place(cx, args);
  const resultPlacements = place(cx, result ? [result] : []);
  if (!calls || routine === undefined || !placements || !resultPlacements) return "unable";

  const jump = replaces && isInTailPosition(cx, replaces, result) ? calls.tailCall?.(cx, routine) : undefined;
  const noStack = [immediate(0), immediate(0)];
  if (!jump) build.emit(calls.frameSetup, [], noStack);
  const { opcode, operands } = jump ?? calls.call(cx, routine, RETURNS_FIRST_ARGUMENT.has(usual));
  const passed = passArguments(cx, args, placements);
  const call = build.emit(opcode, [], operands);
  for (const register of passed) call.addOperand(implicitUse(register));
  if (jump) {
    fn.frame.info.hasTailCall = true;
    while (replaces?.next) replaces.next.erase();
    return "replaced";
  }
  build.emit(calls.frameDestroy, [], noStack);
  if (result) receiveResult(cx, call, result.register, resultPlacements[0]);
  return "replaced";
}

function place(cx: Legalization, values: readonly CallValue[]): Placement[] | undefined {
  const placed = cx.target.calls?.place(cx, values);
  if (placed && placed.length < values.length)
    throw new InputError(`the hook 'calls.place' has placed ${placed.length} of ${values.length} values`);
  if (!cx.fn.dataLayout.isBigEndian) return placed;
  return placed?.map((each) => ({ ...each, registers: each.registers.toReversed() }));
}

/** Returns the physical registers that now hold them. */
function passArguments(
  { fn, build, typeOf }: Legalization,
  args: readonly CallValue[],
  placements: readonly Placement[],
): Register[] {
  const fitted = ({ register, extension = "G_ANYEXT" }: CallValue, { type, isExtendedLate }: Placement): Register[] => {
    const { bits } = typeOf(register);
    if (bits > type.bits) return splitEvenly(build, register, type);
    return [
      bits < type.bits ? build.value(extension, isExtendedLate ? type : build.fresh(type), [register]) : register,
    ];
  };
  const early = args.map((value, index) =>
    placements[index].isExtendedLate ? undefined : fitted(value, placements[index]),
  );
  return placements.flatMap((placement, index) =>
    (early[index] ?? fitted(args[index], placement)).map((part, at) =>
      build.copy(fn.physical(placement.registers[at]), part),
    ),
  );
}

function receiveResult(
  { fn, build, typeOf }: Legalization,
  call: Instruction,
  result: Register,
  { registers, type }: Placement,
): void {
  const fits = typeOf(result).bits === type.bits;
  const parts = registers.map((name) => {
    call.addOperand(implicitDef(fn.physical(name)));
    return build.copy(fits ? result : type, fn.physical(name));
  });
  if (parts.length > 1) build.merge(result, parts);
  else if (!fits) build.trunc(result, parts[0]);
}

/** Only a return follows, of nothing or of the instruction's first operand. The `mem` routines return theirs. */
function isInTailPosition(
  { fn, typeOf }: Legalization,
  instruction: Instruction,
  result: CallValue | undefined,
): boolean {
  const { returnType, returnAttributes } = fn.ir;
  const isReturnType = (type: IrType, { register, isFloat }: CallValue): boolean =>
    type.kind === (isFloat ? "float" : "integer") && "bits" in type && type.bits === typeOf(register).bits;
  if (result && !isReturnType(returnType, result)) return false;
  if (RESULT_PROMISES.some((promise) => returnAttributes.has(promise))) return false;

  const next = nextBesidesDebug(instruction);
  if (next?.opcode !== "COPY") return isPlainReturn(next);
  const last = nextBesidesDebug(next);
  const [own, returned] = [instruction.operands.at(0), last?.operands.length === 1 ? last.operands[0] : undefined];
  if (instruction.opcode === "G_BZERO" || own?.kind !== "register" || returned?.kind !== "register") return false;
  const isPassedOn = next.register(1) === own.register && next.register(0) === returned.register;
  return isPassedOn && isPhysical(returned.register) && isPlainReturn(last);
}

function nextBesidesDebug({ next }: Instruction): Instruction | undefined {
  let found = next;
  while (found?.isDebug) found = found.next;
  return found;
}

function isPlainReturn(instruction: Instruction | undefined): boolean {
  return instruction?.descriptor.flags.isReturn === true && !instruction.descriptor.flags.isCall;
}
