// A pattern's result tree becomes the actions of a rule. Their order is LLVM's, since it shows in the selected code.
import type { TdRecord } from "../../tablegen/index.ts";
import type { Opcode } from "../../target/opcode-names.ts";
import type { Action, BuildAction, Renderer } from "../actions.ts";
import type { OperandPlace } from "../matchers.ts";
import { type InstructionHead, isOperator, roleOf, takesDefault } from "../patterns/heads.ts";
import type { Pattern } from "../patterns/pattern.ts";
import { type PatternNode, printTree } from "../patterns/tree.ts";
import { lowLevelType } from "../patterns/value-types.ts";
import { constraintsOf } from "./constraints.ts";
import type { ImportContext } from "./context.ts";
import { classOfResult, leafClass, subRegisterIndexAt } from "./register-classes.ts";
import { skip } from "./skip.ts";
import type { SourceMatch } from "./source.ts";

type Build = { -readonly [Field in keyof BuildAction]: BuildAction[Field] } & { operands: Renderer[] };

/** Nodes that are one operand of the matched instruction, to be copied as it is. */
const COPIED_NODES = new Set(["bb", "timm", "tframeindex"]);

/** A method with a `before` parameter inserts its actions ahead of that one, and returns the earliest action. */
class ResultBuilder {
  readonly actions: Action[] = [];
  readonly #cx: ImportContext;
  readonly #match: SourceMatch;
  readonly #source: PatternNode;
  readonly #mode: number;
  #buildCount = 0;
  #temporaryCount = 0;

  constructor(cx: ImportContext, match: SourceMatch, { source, mode }: Pattern) {
    this.#source = source;
    this.#cx = cx;
    this.#match = match;
    this.#mode = mode;
  }

  /** The result is just `RC:$x`. */
  buildCopy(node: PatternNode): void {
    const registerClass = leafClass(node) ?? skip(`its result is only the leaf ${node.head.name}, which has no class`);
    this.#match.instructions[0].operands[0].push({ kind: "bank", registerClass });
    const copy = this.#build("COPY", [
      { kind: "copy", from: { instruction: 0, operand: 0 } },
      { kind: "copy", from: this.#placeOf(node.name) },
    ]);
    this.actions.push(copy, { kind: "constrain", built: copy.id, operand: 0, registerClass });
  }

  buildRoot(node: PatternNode, head: InstructionHead): void {
    const sourceResults = this.#source.types.length;
    const [root] = this.#match.instructions;
    const defCount = head.defCount + (this.#cx.has("countsHiddenDefs") ? head.implicitDefCount : 0);
    const isUnused = root.checks.some((check) => check.kind === "uses" && check.count === 0);
    if (defCount < sourceResults && (defCount > 0 || !isUnused)) {
      skip(`its source has ${sourceResults} results, but ${head.name} defines ${defCount}`);
    }
    const build = this.#build(opcodeOf(head), []);
    const kept = Math.min(head.defCount, sourceResults);
    for (let operand = 0; operand < kept; operand++) {
      const registerClass = classOfResult(this.#cx, node, this.#mode, operand);
      if (!registerClass) skip(`no register class is known for result ${operand} of ${head.name}`);
      const namesake = this.#cx.has("resultsShareNames")
        ? this.#match.operands.get(head.operands[operand].name)
        : undefined;
      root.operands[operand].push(namesake ? { kind: "namesake", as: namesake } : { kind: "bank", registerClass });
      build.operands.push({ kind: "copy", from: namesake ?? { instruction: 0, operand } });
    }

    this.actions.push(build);
    let front: Action = build;
    for (const [name, from] of this.#match.physicalInputs) {
      const operands: Renderer[] = [
        { kind: "register", name, role: "def" },
        { kind: "copy", from },
      ];
      front = this.#insert(this.#build("COPY", operands), front);
    }
    this.#addDeadDefs(build, node, head, front);
    this.#addUses(build, node, head, front);

    build.reusesRoot = build.operands.length === root.operands.length && build.operands.every(copiesRootOperand);
    build.takesMemory &&= !build.reusesRoot;
    this.actions.push(...constraintsOf(this.#cx, node, build.id, this.#mode));
  }

  #build(opcode: Opcode, operands: Renderer[]): Build {
    const flags = this.#cx.description.instruction(opcode)?.flags;
    const takesMemory = Boolean(flags?.mayLoad || flags?.mayStore);
    return { kind: "build", id: this.#buildCount++, opcode, operands, reusesRoot: false, takesMemory };
  }

  #insert<Added extends Action>(action: Added, before: Action): Added {
    this.actions.splice(this.actions.indexOf(before), 0, action);
    return action;
  }

  #temporary(node: PatternNode, result: number, before: Action): Extract<Action, { kind: "temporary" }> {
    const valueType = node.types[result]?.inMode(this.#mode)[0];
    if (!valueType) skip(`${node.head.name} has no result ${result} to hold in a register`);
    const type =
      lowLevelType(valueType, this.#cx.typesHaveKinds) ??
      skip(`${node.head.name} has the type ${valueType.name}, which GlobalISel lacks`);
    return this.#insert({ kind: "temporary", id: this.#temporaryCount++, type }, before);
  }

  /** Builds an inner instruction into a new register, which becomes the next operand of `user`. */
  #addNested(user: Build, node: PatternNode, before: Action, subRegister?: string): Action {
    const { head } = node;
    if (head.kind !== "instruction" || head.defCount === 0) skip(`${head.name} defines no register for its user`);
    if (node.types.length > 1 && !this.#cx.has("nestsSeveralResults"))
      skip(`the inner ${head.name} has several results`);
    const temporary = this.#temporary(node, 0, before);
    const { id } = temporary;
    user.operands.push(
      subRegister ? { kind: "temporary", id, role: "use", subRegister } : { kind: "temporary", id, role: "use" },
    );
    const build = this.#insert(this.#build(opcodeOf(head), [{ kind: "temporary", id, role: "def" }]), before);
    const afterDefs = this.#cx.has("nestsSeveralResults") ? this.#addDeadDefs(build, node, head, temporary) : temporary;
    const front = this.#addUses(build, node, head, afterDefs);
    if (head.name === "COPY_TO_REGCLASS" && !this.#cx.has("nestsLikeRoot"))
      this.#insert({ kind: "constrainAll", built: build.id }, before);
    else for (const action of constraintsOf(this.#cx, node, build.id, this.#mode)) this.#insert(action, before);
    return front;
  }

  /** Fills in the defs that nothing reads. */
  #addDeadDefs(build: Build, node: PatternNode, head: InstructionHead, before: Action): Action {
    let front = before;
    for (let index = build.operands.length; index < head.defCount; index++) {
      const { record } = head.operands[index];
      if (record.isA("OptionalDefOperand") && this.#cx.has("countsHiddenDefs")) {
        for (const value of this.#cx.defaultsOf(record))
          build.operands.push(
            fixedRegister(value, "deadDef") ?? skip(`the optional def ${record.name} is no register`),
          );
      } else {
        const temporary = this.#temporary(node, index, front);
        build.operands.push({ kind: "temporary", id: temporary.id, role: "deadDef" });
        front = temporary;
      }
    }
    return front;
  }

  #addUses(build: Build, node: PatternNode, head: InstructionHead, before: Action): Action {
    const { children } = node;
    if (head.name === "EXTRACT_SUBREG") {
      this.#addExtracted(build, children[0], children[1], before);
      return before;
    }
    if (head.name === "COPY_TO_REGCLASS") return this.#addOperand(build, children[0], before);

    let front = before;
    if (head.name === "REG_SEQUENCE") {
      for (const child of children.slice(1)) front = this.#addOperand(build, child, front);
      return front;
    }
    let used = 0;
    for (let index = head.defCount; index < head.operands.length; index++) {
      if (takesDefault(head, index, used < children.length)) {
        for (const value of this.#cx.defaultsOf(head.operands[index].record))
          front = this.#addDefault(build, value, front);
      } else if (used < children.length) front = this.#addOperand(build, children[used++], front);
      else skip(`${head.name} is given no value for $${head.operands[index].name}`);
    }
    if (used !== children.length) skip(`${head.name} is given ${children.length} operands, but lists ${used}`);
    return front;
  }

  /** EXTRACT_SUBREG is a COPY that reads a sub-register. */
  #addExtracted(build: Build, whole: PatternNode, index: PatternNode, before: Action): void {
    const subRegister = subRegisterIndexAt(index) ?? skip("EXTRACT_SUBREG is not given a plain sub-register index");
    if (isOperator(whole.head)) return void this.#addNested(build, whole, before, subRegister);
    const registerClass = leafClass(whole) ?? skip("the source of EXTRACT_SUBREG has no register class");
    const pair = this.#cx.classes.split(registerClass, subRegister);
    if (pair && pair.whole !== registerClass) skip(`not every register of ${registerClass} has ${subRegister}`);
    const part = this.#match.complexParts.get(whole.name);
    build.operands.push(
      part ? { kind: "complex", ...part, subRegister } : { kind: "copy", from: this.#placeOf(whole.name), subRegister },
    );
  }

  #addDefault(build: Build, node: PatternNode, before: Action): Action {
    if (isOperator(node.head) && !this.#cx.has("rendersAnyLeaf")) skip(`the default ${node.head.name} is not a leaf`);
    return this.#render(build, node, before);
  }

  #addOperand(build: Build, node: PatternNode, before: Action): Action {
    const { head, name } = node;
    if (!this.#cx.has("rendersAnyLeaf") && !this.#match.complexParts.has(name)) {
      const isRendered =
        head.kind === "placeholder"
          ? this.#source.children.some((child) => child.name === name)
          : head.kind !== "leaf" || (head.role !== "other" && lowLevelType(node.types[0].inMode(this.#mode)[0]));
      if (!isRendered) skip(`${printTree(node, this.#mode)} cannot be rendered as an operand`);
    }
    return this.#render(build, node, before);
  }

  #render(build: Build, node: PatternNode, before: Action): Action {
    const { head } = node;
    if (node.name !== "") build.operands.push(this.#matchedValue(node));
    else if (head.kind === "instruction") return this.#addNested(build, node, before);
    else if (head.kind === "transform") build.operands.push(this.#transformed(head.record, node.children[0].name));
    else if (head.kind === "integer") build.operands.push({ kind: "immediate", value: head.name });
    else if (roleOf(head) === "subRegisterIndex") build.operands.push({ kind: "subRegisterIndex", name: head.name });
    else if (head.name === "undef_tied_input") {
      const { id } = this.#temporary(node, 0, before);
      this.#insert(this.#build("IMPLICIT_DEF", [{ kind: "temporary", id, role: "def" }]), before);
      build.operands.push({ kind: "temporary", id, role: "use" });
    } else build.operands.push(fixedRegister(node, "use") ?? skip(`${head.name} cannot be rendered as an operand`));
    return before;
  }

  #matchedValue({ head, name }: PatternNode): Renderer {
    const part = this.#match.complexParts.get(name);
    if (part) return { kind: "complex", ...part };
    if (head.name === "imm" || head.name === "fpimm") {
      return { kind: "constantValue", instruction: this.#instructionOf(name), float: head.name === "fpimm" };
    }
    if (head.name === "tframeindex" && !this.#cx.has("rendersFrameIndex")) skip("tframeindex cannot be rendered");
    if (head.kind === "placeholder" || COPIED_NODES.has(head.name)) return { kind: "copy", from: this.#placeOf(name) };
    if (head.kind === "leaf" && head.role === "complex") {
      if (!this.#cx.complexMatchers.has(head.name))
        skip(`the ComplexPattern ${head.name} has no GIComplexPatternEquiv`);
      return { kind: "complex", from: this.#placeOf(name) };
    }
    if (head.kind !== "leaf" || (head.role !== "registerClass" && head.role !== "valueType")) {
      skip(`${head.name}:$${name} cannot be rendered as an operand`);
    }
    const register = head.role === "registerClass" ? head.record.findRecord("GIZeroRegister")?.name : undefined;
    const from = this.#placeOf(name);
    return register ? { kind: "copyOrZero", from, register } : { kind: "copy", from };
  }

  #transformed(transform: TdRecord, input: string): Renderer {
    const record = this.#cx.renderers.get(transform.name);
    if (!record) skip(`the SDNodeXForm ${transform.name} has no GISDNodeXFormEquiv`);
    const isOnOperand = transform.getRecord("Opcode").name === "timm";
    return {
      kind: "custom",
      renderer: record.getString("RendererFn"),
      transform: transform.name,
      code: transform.getString("XFormFunction"),
      ...(isOnOperand ? this.#placeOf(input) : { instruction: this.#instructionOf(input) }),
    };
  }

  #placeOf(name: string): OperandPlace {
    return this.#match.operands.get(name) ?? skip(`$${name} is no operand of a matched instruction`);
  }

  #instructionOf(name: string): number {
    const index = this.#match.instructionNames.indexOf(name);
    return index >= 0 ? index : skip(`$${name} is not the result of a matched instruction`);
  }
}

function copiesRootOperand(renderer: Renderer, index: number): boolean {
  if (renderer.kind !== "copy" || renderer.subRegister) return false;
  return renderer.from.instruction === 0 && renderer.from.operand === index;
}

function opcodeOf({ name }: InstructionHead): Opcode {
  return name === "COPY_TO_REGCLASS" || name === "EXTRACT_SUBREG" ? "COPY" : (name as Opcode);
}

function fixedRegister({ head }: PatternNode, role: "use" | "deadDef"): Renderer | undefined {
  if (head.name === "zero_reg") return { kind: "register", role };
  return roleOf(head) === "register" ? { kind: "register", name: head.name, role } : undefined;
}

/** Also adds to `match` the banks that the root's results must be on. */
export function importResult(cx: ImportContext, match: SourceMatch, pattern: Pattern): Action[] {
  const builder = new ResultBuilder(cx, match, pattern);
  const { result } = pattern;
  const { head } = result;
  if (head.kind === "instruction") builder.buildRoot(result, head);
  else if (isOperator(head)) skip(`its result, ${head.name}, is not an instruction`);
  else builder.buildCopy(result);
  return builder.actions.map((action) =>
    action.kind === "build" ? { ...action, operands: action.operands.slice() } : action,
  );
}
