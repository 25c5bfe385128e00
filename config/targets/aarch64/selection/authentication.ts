// Pointer authentication. The pseudo-instructions keep raw pointers in X16 and X17, so that they are never spilled.
import {
  type EmitInput,
  type Hook,
  hook,
  type Instruction,
  type IrFunction,
  intrinsicAt,
  intrinsicHook,
  NO_REGISTER,
  type Register,
  reportFatalError,
  type Selection,
} from "mirlit/target";
import { referenceFlags } from "../linkage.ts";
import { sipHash } from "./siphash.ts";

const INSTRUCTION_KEY_A = 0n;
const LAST_KEY = 3n;
/** The SipHash key for string discriminators, fixed by the ABI. */
const SALT_KEY = Buffer.from("b5d4c9eb79104a796fec8b1b428781d4", "hex");

function isSmall(value: bigint | undefined): value is bigint {
  return value !== undefined && value >= 0n && value <= 0xffffn;
}

/** The key at `index`, and the discriminator after it split into a 16-bit constant and an address. */
function schemaAt(selection: Selection, call: Instruction, index: number): EmitInput[] {
  const key = call.operands[index];
  const discriminator = call.register(index + 1);
  const whole = selection.exactConstant(discriminator);
  if (isSmall(whole)) return [key, whole, NO_REGISTER];
  const blend = selection.def(discriminator, "G_INTRINSIC");
  const blended =
    blend && intrinsicAt(blend, 1) === "llvm.ptrauth.blend" ? selection.exactConstant(blend.register(3)) : undefined;
  return blend && isSmall(blended) ? [key, blended, blend.register(2)] : [key, 0n, discriminator];
}

function emitInScratch(
  selection: Selection,
  opcode: string,
  result: Register,
  pointer: Register | undefined,
  inputs: EmitInput[],
): boolean {
  const [x16, x17] = [selection.fn.physical("X16"), selection.fn.physical("X17")];
  selection.emit(pointer ? "COPY" : "IMPLICIT_DEF", [x16], pointer ? [pointer] : []);
  selection.emit("IMPLICIT_DEF", [x17], []);
  selection.emit(opcode, [], inputs);
  return selection.constrain(selection.value("COPY", result, [x16]), "GPR64");
}

function selectAuthentication(selection: Selection, call: Instruction): boolean {
  const [result, pointer, schema] = [call.register(0), call.register(2), schemaAt(selection, call, 3)];
  if (selection.fn.subtarget.triple.isDarwin) return emitInScratch(selection, "AUTx16x17", result, pointer, schema);
  selection.emit("AUTxMxN", [result, "GPR64common"], [pointer, ...schema]);
  return true;
}

function selectSignedGlobal(selection: Selection, signing: Instruction): boolean {
  const result = signing.register(0);
  const [key, constant] = [2, 4].map((index) => signing.operand(index, "immediate").value);
  if (key < 0n || key > LAST_KEY) reportFatalError(`key in ptrauth global out of range [0, ${LAST_KEY}]`);
  if (!isSmall(constant)) reportFatalError("constant discriminator in ptrauth global out of range [0, 0xffff]");
  if (selection.fn.subtarget.triple.objectFormat === "coff")
    reportFatalError("ptrauth global lowering only supported on MachO/ELF");
  const sum = selection.def(signing.register(1), "G_PTR_ADD");
  const added = sum ? selection.exactConstant(sum.register(2)) : 0n;
  const base = selection.def((sum ?? signing).register(1), "G_GLOBAL_VALUE", "G_ADD_LOW")?.operands.at(-1);
  if (base?.kind !== "global" || added === undefined) return false;

  const symbol = { kind: "global", global: base.global, offset: base.offset + added } as const;
  const address = selection.exactConstant(signing.register(3)) === 0n ? undefined : signing.register(3);
  // A weak symbol may be null, and null must stay unsigned, so the dynamic loader signs the pointer.
  if (base.global.linkage === "extern_weak") {
    if (symbol.offset !== 0n) reportFatalError("unsupported non-zero offset in weak ptrauth global reference");
    if (address) reportFatalError("unsupported weak addr-div ptrauth global");
    return selection.constrain(
      selection.insert("LOADauthptrstatic", [result], [symbol, key, constant]).register(0),
      "GPR64",
    );
  }
  const opcode = referenceFlags(selection, base.global).includes("got") ? "LOADgotPAC" : "MOVaddrPAC";
  return emitInScratch(selection, opcode, result, undefined, [
    symbol,
    key,
    address ?? selection.fn.physical("XZR"),
    constant,
  ]);
}

/** The discriminator for the function's block addresses, if they are signed. */
function gotoSalt({ name, attributes }: IrFunction): bigint | undefined {
  if (!attributes.has("ptrauth-indirect-gotos")) return undefined;
  return (sipHash(SALT_KEY, Buffer.from(`${name} blockaddress`)) % 0xffffn) + 1n;
}

function selectSignedBlock(selection: Selection, address: Instruction): boolean {
  const symbol = address.operand(1, "blockAddress");
  const salt = gotoSalt(symbol.owner);
  if (!salt) return false;
  const inputs = [symbol, INSTRUCTION_KEY_A, selection.fn.physical("XZR"), salt];
  return emitInScratch(selection, "MOVaddrPAC", address.register(0), undefined, inputs);
}

function selectSignedBranch(selection: Selection, branch: Instruction): boolean {
  const salt = gotoSalt(selection.fn.ir);
  if (!salt) return false;
  selection.emit("BRA", [], [branch.register(0), INSTRUCTION_KEY_A, salt, selection.fn.physical("XZR")]);
  return true;
}

/** These must come before the hooks for unsigned block addresses and indirect branches. */
export const AUTHENTICATION_AFTER: readonly Hook[] = [
  hook("signed block address", "G_BLOCK_ADDR", selectSignedBlock),
  hook("signed branch", "G_BRINDIRECT", selectSignedBranch),
  hook("signed global", "G_PTRAUTH_GLOBAL_VALUE", selectSignedGlobal),
  intrinsicHook("llvm.ptrauth.auth", selectAuthentication),
  intrinsicHook("llvm.ptrauth.resign", (selection, call) =>
    emitInScratch(selection, "AUTPAC", call.register(0), call.register(2), [
      ...schemaAt(selection, call, 3),
      ...schemaAt(selection, call, 5),
    ]),
  ),
];
