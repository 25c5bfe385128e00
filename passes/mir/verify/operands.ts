// What must hold of each operand: its role in the instruction, and its register's class, bank and type.
import { inMode, type OperandInfo, operandClassName, type RegisterClass } from "../../target/data.ts";
import { RegisterFlag } from "../flags.ts";
import { isImplicit, type Operand, type RegisterOperand } from "../operands.ts";
import { showRegister } from "../print/registers.ts";
import { isPhysical, NO_REGISTER } from "../registers.ts";
import type { InstructionChecker } from "./checker.ts";
import type { Liveness } from "./liveness.ts";
import type { ReservedRegisters } from "./reserved.ts";

const MAY_BE_EXTRA = new Set<Operand["kind"]>(["registerMask", "customRegisterMask", "metadata", "mcSymbol"]);

export class OperandVerifier {
  readonly #checker: InstructionChecker;
  readonly #reserved: ReservedRegisters;
  readonly #liveness: Liveness | undefined;
  readonly #hasBanks: boolean;
  /** Of the operand being checked. */
  #index = 0;

  constructor(checker: InstructionChecker, reserved: ReservedRegisters, liveness: Liveness | undefined) {
    this.#checker = checker;
    this.#reserved = reserved;
    this.#liveness = liveness;
    this.#hasBanks = checker.fn.properties.has("regBankSelected");
  }

  /** Those of the instruction that is being checked. */
  verify(): void {
    const { operands, descriptor, isDebug } = this.#checker.instruction;
    for (let index = 0; index < operands.length; index++) {
      this.#index = index;
      this.#operand(operands[index], descriptor.operands.at(index), isDebug ? undefined : this.#liveness);
    }
  }

  #operand(operand: Operand, info: OperandInfo | undefined, liveness: Liveness | undefined): void {
    const { instruction } = this.#checker;
    this.#role(operand, info);
    if (operand.kind === "register") this.#register(operand, info, liveness);
    else if (operand.kind === "registerMask" || operand.kind === "customRegisterMask") liveness?.clobber(operand);
    else if (operand.kind === "block" && instruction.isPhi && !operand.block.leadsTo(instruction.block!)) {
      this.#report("PHI operand is not in the CFG");
    }
  }

  #report(message: string, detail?: string): void {
    this.#checker.errors.atOperand(this.#checker.instruction, this.#index, message, { detail });
  }

  #role(operand: Operand, info: OperandInfo | undefined): void {
    const { name, defCount, operands, flags } = this.#checker.instruction.descriptor;
    if (!info) {
      if (flags.isVariadic || isImplicit(operand) || MAY_BE_EXTRA.has(operand.kind)) return;
      this.#report("Extra explicit operand on non-variadic instruction");
    } else if (this.#index >= defCount || (operand.kind !== "register" && name === "PATCHPOINT")) {
      const isOptional = flags.isVariadic && this.#index === operands.length - 1;
      if (!isOptional) this.#input(operand, info);
      this.#tie(operand, info);
    } else if (operand.kind !== "register") this.#report("Explicit definition must be a register");
    else if (!operand.isDef && !info.isOptionalDef) this.#report("Explicit definition marked as use");
    else if (isImplicit(operand)) this.#report("Explicit definition marked as implicit");
  }

  #input(operand: Operand, { operandType, isOptionalDef }: OperandInfo): void {
    if (operand.kind !== "register") {
      if (operandType === "OPERAND_REGISTER" && operand.kind !== "frameIndex")
        this.#report("Expected a register operand.");
      return;
    }
    if (operand.isDef && !isOptionalDef && !this.#checker.instruction.descriptor.flags.variadicOpsAreDefs) {
      this.#report("Explicit operand marked as def");
    }
    if (isImplicit(operand)) this.#report("Explicit operand marked as implicit");
    if (operandType === "OPERAND_IMMEDIATE" || operandType === "OPERAND_PCREL") {
      this.#report("Expected a non-register operand.");
    }
  }

  #tie(operand: Operand, { tiedTo }: OperandInfo): void {
    const instruction = this.#checker.instruction;
    if (tiedTo === undefined) {
      if (operand.kind === "register" && operand.tiedDef !== undefined)
        this.#report("Explicit operand should not be tied");
      return;
    }
    if (operand.kind !== "register") return this.#report("Tied use must be a register");
    const actual = instruction.tiedDef(this.#index);
    if (actual === undefined) return this.#report("Operand should be tied");
    if (actual !== tiedTo) return this.#report("Tied def doesn't match MCInstrDesc");
    const other = instruction.operands[tiedTo];
    if (other.kind !== "register" || other.register === operand.register) return;
    if (isPhysical(operand.register) && isPhysical(other.register)) {
      this.#checker.errors.atOperand(instruction, tiedTo, "Tied physical registers must match.");
    }
  }

  /** A tie that the descriptor lacks may only lead to an implicit operand. */
  #tiedResult(): void {
    const { operands, descriptor } = this.#checker.instruction;
    if (this.#index >= descriptor.defCount) return;
    let at = 0;
    while (at < operands.length && (operands[at] as Partial<RegisterOperand>).tiedDef !== this.#index) at++;
    if (at === operands.length) return;
    if (at >= descriptor.operands.length) {
      if (!isImplicit(operands[at])) this.#report("Explicit def should be tied to implicit use");
    } else if (descriptor.operands[at].tiedTo === undefined) {
      this.#report("Explicit def tied to explicit use without tie constraint");
    }
  }

  #register(operand: RegisterOperand, info: OperandInfo | undefined, liveness: Liveness | undefined): void {
    const { fn, isDebug } = this.#checker.instruction;
    const { register, flags, isDef } = operand;
    if (flags & RegisterFlag.Debug && (isDef || !isDebug)) this.#report("Register operand must not be marked debug");
    if (register === NO_REGISTER) return;
    liveness?.visit(this.#checker.instruction, this.#index, operand);
    if (isDef && info && this.#checker.hasTie) this.#tiedResult();
    const wanted = fn.description.registerClass(operandClassName(info, fn.subtarget.hardwareMode) ?? "");
    const virtual = this.#checker.attributes[this.#index];
    if (!virtual) return this.#physical(operand, wanted);
    if (isDef && flags & RegisterFlag.Undef && !operand.subRegister) {
      this.#report("Undef virtual register def operands require a subregister");
    }
    if (virtual.registerClass) this.#withClass(operand, virtual.registerClass, wanted);
    else this.#generic(operand, wanted);
  }

  #physical({ register, flags, subRegister }: RegisterOperand, wanted: RegisterClass | undefined): void {
    const { fn } = this.#checker;
    if (subRegister) return this.#report("Illegal subregister index for physical register");
    if (wanted && !fn.description.contains(wanted, fn.describe(register))) {
      const detail = `${showRegister(fn, register)} is not a ${wanted.name} register.`;
      this.#report("Illegal physical register for instruction", detail);
    }
    if (flags & RegisterFlag.Renamable && this.#reserved.has(register))
      this.#report("isRenamable set on reserved register");
  }

  #generic({ register, flags, subRegister }: RegisterOperand, wanted: RegisterClass | undefined): void {
    const { fn, opcode } = this.#checker.instruction;
    if (flags & RegisterFlag.Undef) this.#report("Generic virtual register use cannot be undef");
    // A debug value may outlive the definition of its register.
    const isStale =
      flags & RegisterFlag.Debug &&
      opcode.startsWith("DBG_VALUE") &&
      !fn.registers.def(register) &&
      !fn.properties.has("tracksDebugUserValues");
    if (!isStale) {
      if (this.#checker.isSelected) return this.#report("Generic virtual register invalid in a Selected function");
      const { type, bank } = fn.registers.attributesOf(register);
      if (!type) return this.#report("Generic virtual register must have a valid type");
      if (!bank && this.#hasBanks) {
        return this.#report("Generic virtual register must have a bank in a RegBankSelected function");
      }
      const room = bank ? inMode(bank.size, fn.subtarget.hardwareMode) : Infinity;
      if (room < type.bits && !type.scalable) {
        const detail = `Register bank ${bank?.name} too small(${room}) to fit ${type.bits}-bits`;
        return this.#report("Register bank is too small for virtual register", detail);
      }
    }
    if (subRegister) this.#report("Generic virtual register does not allow subregister index");
    else if (wanted) {
      const detail = `Expect register class ${wanted.name} but got nothing`;
      this.#report("Virtual register does not match instruction constraint", detail);
    }
  }

  #withClass({ subRegister }: RegisterOperand, actual: RegisterClass, wanted: RegisterClass | undefined): void {
    const { description } = this.#checker.fn;
    const index = subRegister ? description.subRegisterIndexById(subRegister) : undefined;
    if (index) {
      const able = description.subClassWithSubRegister(actual, index);
      if (able !== actual) {
        const message = able
          ? "Invalid register class for subregister index"
          : "Invalid subregister index for virtual register";
        const detail = `Register class ${actual.name} does not ${able ? "fully " : ""}support subreg index ${index.name}`;
        return this.#report(message, detail);
      }
    }
    if (!wanted) return;
    const whole = index ? description.matchingSuperClass(actual, wanted, index) : wanted;
    if (!whole) this.#report("No matching super-reg register class.");
    else if (!description.isSubClass(actual, whole)) {
      const detail = `Expected a ${whole.name} register, but got a ${actual.name} register`;
      this.#report("Illegal virtual register for instruction", detail);
    }
  }
}
