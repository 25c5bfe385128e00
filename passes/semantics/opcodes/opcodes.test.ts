// Each row was worked out from LangRef, and checks an opcode against constants, not against another opcode.
import assert from "node:assert/strict";
import { test } from "node:test";
import { verdictOn } from "../equiv.testkit.ts";

/** `s8 5`, or `<2 x s8> 5 6`. */
function constant(name, text) {
  const [, type, element, values] = /^(s(\d+)|<\d+ x s\d+>) (.*)$/.exec(text);
  const width = element ?? /s(\d+)/.exec(type)[1];
  const literal = (value) => `G_CONSTANT i${width} ${BigInt.asIntN(Number(width), BigInt(value))}`;
  if (element) return `%${name}:${type} = ${literal(values)}`;
  const lanes = values.split(" ").map((value, lane) => `%${name}${lane}:s${width} = ${literal(value)}`);
  return `${lanes.join("; ")}; %${name}:${type} = G_BUILD_VECTOR ${lanes.map((_, lane) => `%${name}${lane}`).join(", ")}`;
}

/** `instruction` reads %a, %b and %c. Of two results, `expected` is the second. */
async function check(triple, [instruction, expected, ...sources]) {
  const type = /^(s\d+|<.*>)/.exec(expected)[0];
  const inputs = sources.map((text, index) => `${constant("abc"[index], text)}; `).join("");
  const computed = `${inputs}${instruction.includes("=") ? instruction : `%r:${type} = ${instruction}`}`;
  const isPoison = expected.endsWith("poison");
  const store = `; %p:p0 = G_FRAME_INDEX %stack.0; G_STORE %r, %p :: (store (${type}), align 1)`;
  const known = constant("r", isPoison ? `${type} 0` : expected);
  const verdict = await verdictOn(known + store, computed + store, { triple, keys: "stack: [{ id: 0, size: 64 }]" });
  assert.match(
    verdict,
    isPoison ? /^DIFFERENT.* poison after/ : /^SAME/,
    `${instruction} on ${sources.join(", ")}: ${verdict}`,
  );
}

const rows = (name, table, triple = "aarch64") =>
  test(name, async () => {
    for (const row of table) await check(triple, row);
  });

rows("integer arithmetic", [
  ["G_MUL %a, %b", "s65 0x10000000000000000", "s65 0x300000000", "s65 0x100000000"],
  ["G_SDIV %a, %b", "s8 -3", "s8 -7", "s8 2"],
  ["G_SREM %a, %b", "s8 -1", "s8 -7", "s8 2"],
  ["G_UDIV %a, %b", "s8 124", "s8 -7", "s8 2"],
  ["G_SMULH %a, %b", "s8 -1", "s8 -2", "s8 3"],
  ["G_UMULH %a, %b", "s8 2", "s8 -2", "s8 3"],
  ["G_SADDSAT %a, %b", "s4 7", "s4 5", "s4 6"],
  ["G_USUBSAT %a, %b", "s4 0", "s4 5", "s4 6"],
  ["G_SSHLSAT %a, %b", "s4 -8", "s4 -5", "s4 1"],
  ["G_ABS %a", "s8 -128", "s8 -128"],
  ["G_SCMP %a, %b", "s8 -1", "s32 -1", "s32 0"],
  ["G_UCMP %a, %b", "s8 1", "s32 -1", "s32 0"],
  ["G_ABDS %a, %b", "s8 255", "s8 -128", "s8 127"],
  ["G_SMULFIX %a, %b, 1", "s4 -3", "s4 3", "s4 -2"],
  ["%s:s8, %r:s1 = G_UADDE %a, %b, %c", "s1 1", "s8 255", "s8 0", "s1 1"],
  ["%s:s8, %r:s1 = G_SSUBE %a, %b, %c", "s1 0", "s8 0", "s8 -128", "s1 1"],
  ["%s:s8, %r:s1 = G_SMULO %a, %b", "s1 1", "s8 -128", "s8 -1"],
  ["G_ICMP intpred(slt), %a, %b", "s32 1", "s8 -1", "s8 0"],
  ["G_ICMP intpred(ult), %a, %b", "<2 x s8> 0 -1", "<2 x s8> -1 1", "<2 x s8> 0 2"],
]);

rows("bits", [
  ["G_ASHR %a, %b", "s7 -2", "s7 -5", "s32 2"],
  ["G_FSHL %a, %b, %c", "s8 128", "s8 255", "s8 0", "s8 15"],
  ["G_FSHR %a, %b, %c", "s8 225", "s8 15", "s8 15", "s8 11"],
  ["G_ROTL %a, %b", "s5 3", "s5 17", "s5 6"],
  ["G_BSWAP %a", "s48 0x060504030201", "s48 0x010203040506"],
  ["G_BITREVERSE %a", "s5 0b11000", "s5 0b00011"],
  ["G_CTLZ %a", "s32 29", "s70 0x10000000000"],
  ["G_CTTZ %a", "s32 70", "s70 0"],
  ["G_CTPOP %a", "s32 70", "s70 -1"],
  ["G_SBFX %a, %b, %c", "s32 -10", "s32 0b101101", "s32 1", "s32 5"],
  ["G_SEXT_INREG %a, 3", "s8 -4", "s8 0b01100"],
  ["G_INSERT %a, %b, 4", "s16 0x1ab4", "s16 0x1234", "s8 0xab"],
  ["G_EXTRACT %a, 4", "s8 0x41", "<2 x s8> 0x12 0x34"],
  ["G_MERGE_VALUES %a, %b", "s16 0x3412", "s8 0x12", "s8 0x34"],
]);

rows("flags and shifts give poison", [
  ["nuw G_ADD %a, %b", "s8 poison", "s8 255", "s8 1"],
  ["nsw G_ADD %a, %b", "s8 0", "s8 255", "s8 1"],
  ["nsw G_SUB %a, %b", "s8 poison", "s8 0", "s8 -128"],
  ["nsw G_SHL %a, %b", "s8 poison", "s8 64", "s8 1"],
  ["nuw G_SHL %a, %b", "s8 128", "s8 64", "s8 1"],
  ["exact G_LSHR %a, %b", "s8 poison", "s8 3", "s8 1"],
  ["exact G_SDIV %a, %b", "s8 poison", "s8 -7", "s8 2"],
  ["disjoint G_OR %a, %b", "s8 poison", "s8 3", "s8 1"],
  ["nneg G_ZEXT %a", "s16 poison", "s8 -1"],
  ["nsw G_TRUNC %a", "s8 poison", "s16 128"],
  ["samesign G_ICMP intpred(ult), %a, %b", "s8 poison", "s8 1", "s8 -1"],
  ["G_SHL %a, %b", "s8 poison", "s8 0", "s8 8"],
  ["G_CTLZ_ZERO_UNDEF %a", "s8 poison", "s8 0"],
  ["G_ASSERT_ZEXT %a, 3", "s8 poison", "s8 8"],
  ["ninf G_FADD %a, %b", "s16 poison", "s16 0x7bff", "s16 0x7bff"],
  ["G_FPTOUI %a", "s8 poison", "s16 0xbc00"],
]);

rows("floating point", [
  ["G_FADD %a, %b", "s16 0x6800", "s16 0x6800", "s16 0x3c00"],
  ["G_FMA %a, %b, %c", "s16 0x4485", "s16 0x7a00", "s16 0x0606", "s16 2"],
  [
    "G_FDIV %a, %b",
    "s128 0x3ffd5555555555555555555555555555",
    "s128 0x3fff0000000000000000000000000000",
    "s128 0x40008000000000000000000000000000",
  ],
  ["G_FPTRUNC %a", "s16 0x3c01", "s64 0x3ff0020000000001"],
  ["G_UITOFP %a", "s32 0x5f800000", "s64 -1"],
  ["G_FPTOSI %a", "s8 -1", "s32 0xbff00000"],
  ["G_FPTOUI_SAT %a", "s8 255", "s16 0x7c00"],
  ["G_INTRINSIC_ROUND %a", "s32 0x40400000", "s32 0x40200000"],
  ["G_INTRINSIC_ROUNDEVEN %a", "s32 0x40000000", "s32 0x40200000"],
  ["G_FCEIL %a", "s32 0x80000000", "s32 0xbf000000"],
  ["G_FMINIMUM %a, %b", "s32 0x80000000", "s32 0", "s32 0x80000000"],
  ["G_FMAXNUM %a, %b", "s32 0xbf000000", "s32 0x7fc00000", "s32 0xbf000000"],
  ["G_FNEG %a", "s32 0xff800001", "s32 0x7f800001"],
  ["G_FCOPYSIGN %a, %b", "s16 0xbc00", "s16 0x3c00", "s32 0x80000000"],
  ["G_FCMP floatpred(one), %a, %b", "s1 0", "s32 0x7fc00000", "s32 0"],
  ["G_FCMP floatpred(ueq), %a, %b", "s1 1", "s32 0x80000000", "s32 0"],
  [
    "G_FCMP floatpred(olt), %a, %b",
    "<4 x s8> -1 0 0 -1",
    "<4 x s16> 0xc000 0x8000 0xbc00 0xfc00",
    "<4 x s16> 0xbc00 0 0xc000 1",
  ],
  ["G_FCMP floatpred(uge), %a, %b", "<3 x s8> -1 -1 0", "<3 x s16> 0x7e00 0x8000 1", "<3 x s16> 0x7c00 0 2"],
  ["G_IS_FPCLASS %a, 16", "s1 1", "s32 0x80000001"],
  ["%m:s32, %r:s32 = G_FFREXP %a", "s32 -148", "s32 1"],
]);

rows("vectors", [
  ["G_SHUFFLE_VECTOR %a, %b, shufflemask(3, 0, 2)", "<3 x s8> 4 1 3", "<2 x s8> 1 2", "<2 x s8> 3 4"],
  ["G_INSERT_VECTOR_ELT %a, %b, %c", "<2 x s8> 1 9", "<2 x s8> 1 2", "s8 9", "s64 1"],
  ["G_EXTRACT_VECTOR_ELT %a, %b", "s8 poison", "<2 x s8> 1 2", "s64 2"],
  ["G_VECTOR_COMPRESS %a, %b, %c", "<3 x s8> 1 3 6", "<3 x s8> 1 2 3", "<3 x s1> 1 0 1", "<3 x s8> 4 5 6"],
  ["G_VECREDUCE_SMIN %a", "s8 -3", "<3 x s8> 1 -3 2"],
  ["G_BITCAST %a", "s16 0x0201", "<2 x s8> 1 2"],
]);

rows("a big-endian bitcast puts lane 0 on top", [["G_BITCAST %a", "s16 0x0102", "<2 x s8> 1 2"]], "aarch64_be");

rows("AArch64's opcodes", [
  ["G_SADDLP %a", "<2 x s16> -3 254", "<4 x s8> -1 -2 127 127"],
  ["G_UMULL %a, %b", "<2 x s16> 65025 6", "<2 x s8> 255 2", "<2 x s8> 255 3"],
  ["G_ZIP2 %a, %b", "<4 x s8> 3 7 4 8", "<4 x s8> 1 2 3 4", "<4 x s8> 5 6 7 8"],
  ["G_TRN2 %a, %b", "<4 x s8> 2 6 4 8", "<4 x s8> 1 2 3 4", "<4 x s8> 5 6 7 8"],
  ["G_FCMGE %a, %b", "<2 x s16> -1 0", "<2 x s16> 0x8000 0x7e00", "<2 x s16> 0 0"],
  ["G_REV16 %a", "<4 x s8> 2 1 4 3", "<4 x s8> 1 2 3 4"],
  ["G_REV16 %a", "<2 x s16> 0x0201 0x0403", "<2 x s16> 0x0102 0x0304"],
  ["G_SADDLV %a", "<4 x s32> 0xfffe 0 0 0", "<8 x s8> -1 -1 0 0 0 0 0 0"],
  ["G_BSP %a, %b, %c", "<2 x s8> 0x1d 0xff", "<2 x s8> 0xf0 0", "<2 x s8> 0x12 0", "<2 x s8> 0xcd 0xff"],
]);

rows(
  "RISC-V's opcodes",
  [
    ["G_SLLW %a, %b", "s64 -2147483648", "s64 1", "s64 63"],
    ["G_DIVUW %a, %b", "s64 -1", "s64 5", "s64 0x100000000"],
    ["G_CLZW %a", "s64 32", "s64 0x100000000"],
    ["G_FCVT_W_RV64 %a, 1", "s64 0x7fffffff", "s32 0xffc00000"],
    ["G_FCLASS %a", "s64 256", "s32 0x7f800001"],
  ],
  "riscv64",
);

rows(
  "AMDGPU's opcodes",
  [
    ["G_AMDGPU_FFBH_U32 %a", "s32 -1", "s32 0"],
    ["G_AMDGPU_FFBL_B32 %a", "s32 3", "s32 40"],
    ["G_AMDGPU_CVT_F32_UBYTE2 %a", "s32 0x40400000", "s32 0x01030507"],
    ["G_AMDGPU_SMED3 %a, %b, %c", "s32 1", "s32 7", "s32 -2", "s32 1"],
    ["G_AMDGPU_CLAMP %a", "s32 0", "s32 0x7fc00000"],
    ["G_AMDGPU_FMIN_LEGACY %a, %b", "s32 0x7fc00001", "s32 0", "s32 0x7fc00001"],
    ["%s:s64, %r:s1 = G_AMDGPU_MAD_U64_U32 %a, %b, %c", "s1 1", "s32 1", "s32 1", "s64 -1"],
  ],
  "amdgcn",
);

rows("strict opcodes", [["nofpexcept G_STRICT_FSUB %a, %b", "s16 0x4000", "s16 0x4200", "s16 0x3c00"]]);

rows("the opcodes of LLVM 22 and 23", [
  ["G_UAVGFLOOR %a, %b", "s8 254", "s8 255", "s8 254"],
  ["G_UAVGCEIL %a, %b", "s8 255", "s8 255", "s8 254"],
  ["G_SAVGFLOOR %a, %b", "s8 -1", "s8 -128", "s8 127"],
  ["G_SAVGCEIL %a, %b", "s8 0", "s8 -128", "s8 127"],
  ["G_CLMUL %a, %b", "s8 5", "s8 3", "s8 3"],
  ["G_CTLS %a", "s8 7", "s8 -1"],
  ["G_CTLS %a", "s8 4", "s8 5"],
  ["%r:s16, %w:s16 = G_FMODF %a", "s16 0xb800", "s16 0xc100"],
  ["%r:s16, %w:s16 = G_FMODF %a", "s16 0x8000", "s16 0xfc00"],
  ["%f:s16, %r:s16 = G_FMODF %a", "s16 0xc000", "s16 0xc100"],
]);
