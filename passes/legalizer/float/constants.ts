// Constants that no instruction can hold.
import { memoryAccess } from "../../mir/memory.ts";
import { showOperand } from "../../mir/print/operands.ts";
import { type Family, family, type Handler } from "../family.ts";
import type { Rewrite } from "../hooks.ts";

/** G_CONSTANT and G_FCONSTANT, as a load from the constant pool. */
export const loadFromPool: Rewrite = ({ fn, build, typeOf }, instruction) => {
  const { dataLayout } = fn;
  const result = instruction.register(0);
  const type = typeOf(result);
  const literal = instruction.operands[1];
  const align = dataLayout.alignOf({ kind: literal.kind === "float" ? "float" : "integer", bits: type.bits });
  const index = fn.constants.add(showOperand(fn, literal), align);
  const pointer = dataLayout.pointerType(dataLayout.globalsAddressSpace);
  const address = build.value("G_CONSTANT_POOL", pointer, [{ kind: "constantPool", index, offset: 0n }]);
  build.load(result, address, memoryAccess("load", type, align, { base: { kind: "constant-pool" } }));
  return "replaced";
};

/** Only the bits of such a constant matter, so an integer serves. */
const widen: Handler = ({ build }, instruction, { type }) => {
  build.trunc(instruction.register(0), build.constant(type, instruction.operand(1, "float").pattern));
  return "replaced";
};

export const FLOAT_CONSTANTS: Family = family({
  widenScalar: { G_FCONSTANT: widen },
  lower: { G_FCONSTANT: loadFromPool },
});
