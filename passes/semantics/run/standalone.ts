// A copy of a selected function that pauses at each probe, and needs nothing of its IR module.
import type { Block } from "../../mir/block.ts";
import { RegisterFlag } from "../../mir/flags.ts";
import { MachineFunction } from "../../mir/function.ts";
import type { Instruction } from "../../mir/instruction.ts";
import { escapeString } from "../../mir/ir/names.ts";
import { alignmentOf, memoryAccess } from "../../mir/memory.ts";
import { def, immediate, implicitDef, implicitUse, isImplicit, type Operand, use } from "../../mir/operands.ts";
import { printBody } from "../../mir/print/blocks.ts";
import { showRegister } from "../../mir/print/registers.ts";
import { isPhysical, type Register, virtualRegister } from "../../mir/registers.ts";
import { passedRegisters } from "../opcodes/calls.ts";
import { LOOP } from "./address-space.ts";
import { type Harness, NotRunError } from "./hooks.ts";
import type { Objects } from "./objects.ts";
import { overlap, physicalOperands, reservedIn } from "./points.ts";
import { leaves, type Probe } from "./probes.ts";

export interface Standalone {
  readonly name: string;
  readonly ir: string;
  readonly mir: string;
  /** The addresses of its symbols. */
  readonly externals: ReadonlyMap<string, number>;
}

export const probeLabel = (name: string, index: number): string => `${name}_probe${index}`;

/** Side effects, loads and stores. */
const ASM_FLAGS = 1 | 8 | 16;
const KEPT_ATTRIBUTES = ["target-features", "use-soft-float"];
const NEEDS_MODULE = new Set(["blockAddress", "metadata", "mcSymbol", "targetIndex"]);
const UNNEEDED = /^(CFI_INSTRUCTION|EH_LABEL|LIFETIME_START|LIFETIME_END|FAKE_USE)$/;

/** Tests seldom list their live-ins, and the register allocator needs them. */
function addLiveIns(fn: MachineFunction): void {
  const defines = (instruction: Instruction, register: Register): boolean =>
    physicalOperands(instruction, true).some((each) => overlap(fn, each, register));
  function reach(block: Block, from: Instruction | undefined, register: Register): void {
    for (let at = from; at; at = at.previous) if (defines(at, register)) return;
    if (block.liveIns.some((each) => each.register === register)) return;
    block.addLiveIn(register);
    for (const earlier of block.predecessors) reach(earlier, earlier.last, register);
  }
  for (const block of fn.blocks)
    for (const instruction of block.instructions())
      for (const register of physicalOperands(instruction, false)) reach(block, instruction.previous, register);
}

/** Selection may give a live-in a wider class than its register's, and llc cannot copy between the two. */
function widenSource(copy: Instruction): void {
  const { description, registers } = copy.fn;
  const wanted = registers.classOf(copy.register(0));
  if (!wanted || !isPhysical(copy.register(1))) return;
  const source = copy.fn.describe(copy.register(1));
  const startsWithSource = (name: string): boolean =>
    Object.entries(description.register(name)!.subRegisters).some(
      ([index, part]) => part === source.name && description.subRegisterIndex(index)!.offset[0] === 0,
    );
  const wider = description.contains(wanted, source) ? undefined : wanted.members.find(startsWithSource);
  if (wider) copy.setRegister(1, copy.fn.physical(wider));
}

/** Such as the stack pointer. */
const isSpecial = (fn: MachineFunction, register: Register): boolean =>
  !fn.describe(register).isConstant && reservedIn(fn).some((each) => overlap(fn, each, register));

function printFrame({ frame, constants, jumpTables, jumpTableKind }: MachineFunction): string {
  const list = (key: string, rows: readonly string[]): string =>
    rows.length > 0 ? `${key}: [ ${rows.map((row, id) => `{ id: ${id}, ${row} }`).join(", ")} ]\n` : "";
  const fixed = frame.fixedObjects.toReversed();
  const tables = jumpTables.map((blocks) => `blocks: [ ${blocks.map(({ number }) => `'%bb.${number}'`).join(", ")} ]`);
  return [
    list(
      "fixedStack",
      fixed.map(({ offset, size, align }) => `offset: ${offset}, size: ${size}, alignment: ${align}, isAliased: true`),
    ),
    list(
      "stack",
      frame.objects.map(({ size, align }) => `size: ${size}, alignment: ${align}`),
    ),
    list(
      "constants",
      constants.entries.map(({ value, align }) => `value: ${JSON.stringify(value)}, alignment: ${align}`),
    ),
    tables.length > 0 ? `jumpTable:\n  kind: ${jumpTableKind}\n  ${list("entries", tables)}` : "",
  ].join("");
}

export function standalone(
  after: MachineFunction,
  name: string,
  probes: readonly Probe[],
  { addresses, heap }: Objects,
  harness: Harness,
): Standalone {
  const { module, frame } = after;
  const fn = new MachineFunction(module, module.ir.describeStub(name), after.subtarget);
  for (let index = 0; index < after.registers.count; index++)
    fn.registers.create({ registerClass: after.registers.classOf(virtualRegister(index)) });
  const blocks = new Map(after.blocks.map((block) => [block, fn.createBlock()]));
  fn.constants.entries.push(...after.constants.entries);
  fn.jumpTables.push(...after.jumpTables.map((table) => table.map((block) => blocks.get(block)!)));
  fn.jumpTableKind = after.jumpTableKind;
  fn.frame.fixedObjects.push(...frame.fixedObjects);
  // As a fixed object, a stack object has an address that follows from the stack pointer.
  const frameIndices = frame.objects.map(({ size, align }, index) => {
    const address = addresses.get(`%stack.${index}`);
    return address
      ? fn.frame.createFixedObject(size, address - heap.frame, { align })
      : fn.frame.createObject(size, align);
  });

  const [externals, declarations] = [new Map<string, number>(), new Set<string>()];
  function external(original: string, align: number = 1): string {
    const index = [...addresses.keys()].indexOf(`@${original}`);
    if (index < 0) throw new NotRunError(`it refers to '${original}', which the generic version does not`);
    const symbol = `${name}_symbol${index}`;
    if (!externals.has(symbol)) declarations.add(`@${symbol} = external dso_local global i8, align ${align}`);
    externals.set(symbol, addresses.get(`@${original}`)!);
    return symbol;
  }

  function copyOf(operand: Operand): Operand {
    if (NEEDS_MODULE.has(operand.kind)) throw new NotRunError(`it has an operand of kind '${operand.kind}'`);
    switch (operand.kind) {
      case "block":
        return { ...operand, block: blocks.get(operand.block)! };
      case "frameIndex":
        return operand.index < 0 ? operand : { ...operand, index: frameIndices[operand.index] };
      case "externalSymbol":
        return { ...operand, name: external(operand.name) };
      case "global":
        if (operand.global.threadLocal) throw new NotRunError("it takes the address of a thread-local variable");
        return {
          ...operand,
          global: { ...operand.global, name: external(String(operand.global.name), operand.global.align) },
        };
      case "register":
        // A probe may read it later.
        return { ...operand, flags: operand.flags & ~RegisterFlag.Killed };
      default:
        return operand;
    }
  }

  function pause(probe: Probe, into: Block): void {
    const { point, registers, copies } = probe;
    for (const { to, index } of copies)
      into.insert(fn.create("COPY", [def(to), use(point.instruction!.register(index))]));
    const text = `${probeLabel(name, probes.indexOf(probe))}:\n${harness.pause(LOOP).replaceAll("$", "$$$$")}`;
    const results = point.kind === "call" ? passedRegisters(point.instruction!, true) : [];
    const operands = [
      ...[...registers.values()].map((each) => implicitUse(each)),
      ...results.map((each) => implicitDef(each)),
    ];
    into.insert(
      fn.create("INLINEASM", [{ kind: "externalSymbol", name: text, offset: 0n }, immediate(ASM_FLAGS), ...operands]),
    );
  }

  const { setup = [], destroy = [] } = module.conventions.callFrame ?? {};
  const atInstruction = new Map(probes.map((probe) => [probe.point.instruction, probe]));
  function copyInstruction(instruction: Instruction, into: Block): void {
    const { opcode, operands, flags, isGeneric, isDebug } = instruction;
    if (isDebug || UNNEEDED.test(opcode) || setup.includes(opcode) || destroy.includes(opcode)) return;
    if (isGeneric) throw new NotRunError(`its ${opcode} is not selected`);
    const [first] = operands;
    if (
      first?.kind === "register" &&
      first.isDef &&
      !isImplicit(first) &&
      isPhysical(first.register) &&
      isSpecial(after, first.register)
    )
      throw new NotRunError(`it changes ${showRegister(after, first.register)}, which cannot be compared`);
    const memory = instruction.memory.map((access) => {
      const { isStore, isLoad, isVolatile, type, ordering, failureOrdering, addressSpace } = access;
      const details = { isLoad, isStore, isVolatile, ordering, failureOrdering, addressSpace };
      return memoryAccess("load", type, alignmentOf(access), details);
    });
    // The symbol of inline assembly is its text.
    const copied = operands.map((operand, at) => (at === 0 && opcode === "INLINEASM" ? operand : copyOf(operand)));
    const copy = into.insert(fn.adopt(instruction.descriptor, copied, { flags, memory }));
    if (opcode === "COPY") widenSource(copy);
  }

  for (const [block, into] of blocks) {
    for (const successor of block.successors) into.addSuccessor(blocks.get(successor)!);
    const [start, end] = ["block", "end"].map((kind) =>
      probes.find(({ point }) => point.block === block && point.kind === kind),
    );
    let at = block.first;
    for (; at?.isPhi; at = at.next) copyInstruction(at, into);
    if (start) pause(start, into);
    for (; at; at = at.next) {
      const probe = atInstruction.get(at);
      if (!probe || probe.point.kind === "write") copyInstruction(at, into);
      if (probe) pause(probe, into);
      if (probe && leaves(probe.point)) break;
    }
    if (end && !block.last?.isTerminator) pause(end, into);
  }
  addLiveIns(fn);

  const attributes = [
    ["target-cpu", after.subtarget.cpu],
    ...[...after.attributes].filter(([key]) => KEPT_ATTRIBUTES.includes(key)),
  ];
  const written = attributes.filter(([, value]) => value).map(([key, value]) => `"${key}"="${escapeString(value)}"`);
  return {
    name,
    ir: [...declarations, `define void @${name}() nounwind ${written.join(" ")} { unreachable }`].join("\n  "),
    mir: `---\nname: ${name}\nalignment: 16\ntracksRegLiveness: true\n${printFrame(fn)}body: |\n${printBody(fn, {})}...\n`,
    externals,
  };
}

export function moduleOf(functions: readonly Standalone[]): string {
  const ir = functions.map((each) => each.ir).join("\n  ") || "declare void @probe()";
  return `--- |\n  ${ir}\n...\n${functions.map(({ mir }) => mir).join("")}`;
}
