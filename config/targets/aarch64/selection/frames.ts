// Frame and return addresses, and variable arguments.
import {
  type Hook,
  hook,
  type Instruction,
  intrinsicHook,
  memoryAccess,
  PassFailure,
  type Register,
  type Selection,
  scalar,
} from "mirlit/target";
import { MAX_FRAME_DEPTH } from "./limits.ts";

/** Follows the chain of frame records. */
function frameAt(selection: Selection, depth: bigint): Register {
  if (depth > MAX_FRAME_DEPTH) throw new PassFailure(`cannot go up more than ${MAX_FRAME_DEPTH} frames`);
  let frame = selection.fn.physical("FP");
  selection.fn.frame.info.isFrameAddressTaken = true;
  for (let step = 0n; step < depth; step++) frame = selection.value("LDRXui", "GPR64sp", [frame, 0n]);
  return frame;
}

/** A virtual register that copies LR in the entry block, before any call can overwrite it. */
function incomingLink(selection: Selection): Register {
  const { fn } = selection;
  const physical = fn.physical("LR");
  let virtual = fn.liveIns.find((liveIn) => liveIn.physical === physical)?.virtual;
  if (!virtual) fn.liveIns.push({ physical, virtual: (virtual = selection.register("GPR64")) });
  if (!selection.def(virtual)) {
    const [entry] = fn.blocks;
    entry.insert(selection.insert("COPY", [virtual], [physical]), entry.first);
    entry.addLiveIn(physical);
  }
  return virtual;
}

/** Strips any signature from the address. Without `pauth` that takes XPACLRI, which works only on LR. */
function selectReturnAddress(selection: Selection, call: Instruction): boolean {
  const result = call.register(0);
  const depth = call.operand(2, "immediate").value;
  const link = selection.fn.physical("LR");
  const holder = selection.has("pauth") ? "GPR64" : link;
  selection.fn.frame.info.isReturnAddressTaken = true;
  selection.constrain(result, "GPR64");
  const signed =
    depth > 0n
      ? selection.insert("LDRXui", [holder], [frameAt(selection, depth), 1n]).register(0)
      : incomingLink(selection);
  if (holder !== link) return Boolean(selection.insert("XPACI", [result], [signed]));
  if (signed !== link) selection.emit("COPY", [link], [signed]);
  selection.emit("XPACLRI", [], []);
  selection.emit("COPY", [result], [link]);
  return true;
}

/** MIR does not serialize the varargs save areas, so, as in LLVM, they are frame index 0 and have size 0. */
function selectVariadicStart(selection: Selection, start: Instruction): boolean {
  const { subtarget, ir } = selection.fn;
  const list = start.register(0);
  const [access] = start.memory;
  const emitArea = (width: "W" | "X"): Register =>
    selection.value(`ADD${width}ri`, width === "X" ? "GPR64" : "GPR32", [{ kind: "frameIndex", index: 0 }, 0n, 0n]);
  if (subtarget.triple.isDarwin)
    return Boolean(selection.emit("STRXui", [], [emitArea("X"), list, 0n], { memory: [access] }));
  if (subtarget.triple.os === "windows" || ir.callingConvention === "win64cc") return false;

  const pointerBytes =
    subtarget.triple.architecture.endsWith("_32") || subtarget.triple.environment.endsWith("ilp32") ? 4 : 8;
  let offset = 0;
  for (const field of ["stack", "generalTop", "vectorTop", "generalOffset", "vectorOffset"]) {
    const isPointer = !field.endsWith("Offset");
    const bytes = isPointer ? pointerBytes : 4;
    const width = bytes === 8 ? "X" : "W";
    const value = isPointer ? emitArea(width) : selection.value("MOVi32imm", "GPR32", [0n]);
    const { base, baseAlign, addressSpace } = access;
    const memory = [
      memoryAccess("store", scalar(8 * bytes), baseAlign, { base, addressSpace, offset: access.offset + offset }),
    ];
    selection.emit(`STR${width}ui`, [], [value, list, BigInt(offset / bytes)], { memory });
    offset += bytes;
  }
  return true;
}

export const FRAMES_AFTER: readonly Hook[] = [
  hook("start of variable arguments", "G_VASTART", selectVariadicStart),
  intrinsicHook("llvm.returnaddress", selectReturnAddress),
  intrinsicHook("llvm.frameaddress", (selection, call) => {
    selection.constrain(call.register(0), "GPR64");
    return selection.become(call, "COPY", [frameAt(selection, call.operand(2, "immediate").value)]);
  }),
];
