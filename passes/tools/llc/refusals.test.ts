import assert from "node:assert/strict";
import { test } from "node:test";
import { runLlc } from "./llc.testkit.ts";

const mir = ({ attributes = "", ir = "", keys = "", body = "" }) =>
  `--- |\n  define void @f() ${attributes} { ret void }\n  ${ir.replaceAll("; ", "\n  ")}\n...\n---\nname: f\n${keys}\n` +
  `body: |\n  bb.0:\n    ${body.replaceAll("; ", "\n    ")}\n...\n`;
const pooled = (value) => ({ keys: `constants: [{ id: 0, value: '${value}' }]` });
const loadFrom = (place) => ({
  body: `%0:_(p0) = G_IMPLICIT_DEF; %1:_(s32) = G_LOAD %0 :: (load (s32) from \`${place}\`)`,
});
const selecting = (body) => ({ keys: "legalized: true\nregBankSelected: true", body });
const [RV32, RV64] = ["-mtriple=riscv32", "-mtriple=riscv64"];
const ABI_FLAG = { ir: '!llvm.module.flags = !{!0}; !0 = !{i32 1, !"target-abi", !"ilp32d"}' };
const SELECT = "-run-pass=instruction-select";
const BINARY = (opcode) => selecting(`%0:gprb(s32) = COPY $x10; %1:gprb(s32) = ${opcode} %0, %0; $x10 = COPY %1`);
const VECTOR_ADD = selecting("%0:fpr(<4 x s32>) = COPY $q0; %1:fpr(<4 x s32>) = G_FADD %0, %0; $q0 = COPY %1");

// A row with no message is accepted.
for (const [args, input, message] of [
  [`${RV64} -mcpu=nosuch`, {}, /RV64 target requires an RV64 CPU/],
  [`${RV64} -mattr=-64bit`, {}, /RV64 target requires an RV64 CPU/],
  [`${RV64} -mcpu=rocket -mattr=+64bit`, {}],
  [`${RV64} -mattr=+zvl128b`, {}, /'zvl\*b' requires 'v'/],
  [`${RV64} -mattr=+zvl128b,+zvbb`, {}],
  [`${RV64} -mattr=+zvl128b -target-abi=lp64`, {}],
  [`${RV64} -mattr=+f,+zfinx`, {}, /'f' and 'zfinx' extensions are incompatible/],
  [`${RV64} -mattr=+zcmp,+c,+d`, {}, /'zcmp' extension is incompatible/],
  [`${RV64} -mattr=+zcf`, {}, /'zcf' is only supported for 'rv32'/],
  [`${RV64} -mattr=+v`, { attributes: "vscale_range(1,1024)" }, /lower than the Zvl\*b limitation/],
  [`${RV64} -mattr=+v`, { attributes: "vscale_range(2,1024)" }],
  [`${RV32} -mattr=+d -target-abi=ilp32e`, {}, /ILP32E cannot be used with the D/],
  [`${RV32} -target-abi=ilp32`, ABI_FLAG, /-target-abi option != target-abi module flag/],
  [`${RV32} -mattr=+d -target-abi=ilp32d`, ABI_FLAG],
  [RV32, { body: "%0:gpr = LUI -1" }, /Invalid immediate/],
  [`${RV32} -mattr=+f`, { body: "%0:fpr32 = FADD_S undef $f10_f, undef $f11_f, 5" }, /Invalid immediate/],
  [RV64, { body: "%0:vr = PseudoVMCLR_M_B1 -1, 3" }, /Invalid immediate/],
  [`${RV32} -mcpu=andes-a25 ${SELECT}`, BINARY("G_AND"), /selection of G_AND with 'xandesperf'[^]*-llvm-src/],
  [`${RV32} -mcpu=andes-a25 ${SELECT}`, BINARY("G_ADD")],
  ["", { attributes: '"aarch64_pstate_sm_body"' }, /streaming SVE functions require SME/],
  [
    SELECT,
    { ...VECTOR_ADD, attributes: '"aarch64_pstate_sm_compatible"' },
    /G_FADD with .aarch64_pstate_sm_compatible/,
  ],
  ["-pass-remarks=(", {}, /invalid regex/],
  ["", pooled("i32 1.5"), /invalid constant of type 'i32'/],
  ["", pooled("float 0.1"), /invalid constant of type 'float'/],
  ["", pooled("<2 x i8> <i8 1>"), /invalid constant/],
  ["", pooled("<2 x i8> <i8 1, i16 2>"), /invalid constant/],
  ["", pooled("<2 x i8> splat (i8 1)")],
  ["", loadFrom("ptr banana"), /invalid constant of type 'ptr'/],
  ["", loadFrom("ptr @absent"), /invalid constant of type 'ptr'/],
  ["", loadFrom("i32 1"), /expected a pointer IR value/],
  ["", loadFrom("ptr @f")],
] as const) {
  test(`${message ? "refuses" : "accepts"} ${args} ${JSON.stringify(input)}`, async () => {
    const { status, stderr } = await runLlc(mir(input), ["-run-pass=none", ...args.split(" ").filter(Boolean)]);
    assert.match(stderr, message ?? /^$/);
    assert.equal(status === 0, !message);
  });
}
