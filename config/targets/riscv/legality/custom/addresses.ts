// Jump tables, and lists of variadic arguments. Such a list is one pointer.
import { memoryAccess, type Rewrite, registersOf, s32, scalar, sizeInBytes } from "mirlit/target";

/** By the table's kind, an entry is an address, a 32-bit address, or a 32-bit distance from the table. */
export const jumpThroughTable: Rewrite = ({ fn, build, typeOf }, jump) => {
  const [table, index] = registersOf(jump);
  const [p0, word] = [typeOf(table), typeOf(index)];
  const kind = fn.jumpTableKind;
  if (kind !== "block-address" && kind !== "custom32" && kind !== "label-difference32") return "unable";
  const entryType = kind === "block-address" ? scalar(p0.bits) : s32;
  const size = sizeInBytes(entryType);
  const address = build.ptrAdd(p0, table, build.shl(word, index, build.constant(word, Math.log2(size))));
  const access = memoryAccess("load", entryType, size, { base: { kind: "jump-table" } });
  const opcode = entryType === word ? "G_LOAD" : "G_SEXTLOAD";
  const entry = build.load(kind === "block-address" ? p0 : word, address, access, opcode);
  const target =
    kind === "block-address" ? entry : kind === "custom32" ? build.cast(p0, entry) : build.ptrAdd(p0, table, entry);
  build.emit("G_BRINDIRECT", [], [target]);
  return "replaced";
};

export const startArgumentList: Rewrite = ({ fn, build, typeOf }, start) => {
  const list = start.register(0);
  const index = Number(fn.targetInfo.get("varArgsFrameIndex") ?? 0);
  if (start.memory.length !== 1 || !fn.frame.object(index)) return "unable";
  build.store(build.value("G_FRAME_INDEX", typeOf(list), [{ kind: "frameIndex", index }]), list, start.memory[0]);
  return "replaced";
};

export const copyArgumentList: Rewrite = ({ build, typeOf }, copy) => {
  const [to, from] = registersOf(copy);
  const p0 = typeOf(to);
  const next = build.load(p0, from, memoryAccess("load", p0, sizeInBytes(p0)));
  build.store(next, to, memoryAccess("store", p0, sizeInBytes(p0)));
  return "replaced";
};
