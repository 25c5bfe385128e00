import type { Harness, MappedRegister, Relocation, RelocationSite, Subtarget, TargetRunning } from "mirlit/target";
import { absolute, hasOpcode, IGNORED, range, relative } from "../common-running.ts";

// X1 holds the address of the state, so it is not in the map.
function harness({ triple: { architecture }, has }: Subtarget): Harness {
  const word = architecture === "riscv64" ? 8 : 4;
  const [load, store] = word === 8 ? ["ld", "sd"] : ["lw", "sw"];
  const integers = range(3, 31).map(
    (n): MappedRegister => ({
      name: `X${n}`,
      bytes: word,
      load: (offset) => `${load} x${n}, ${offset}(ra)`,
      store: (offset) => `${store} x${n}, ${offset}(ra)`,
    }),
  );
  const floats = range(0, 31).map(
    (n): MappedRegister => ({
      name: `F${n}_D`,
      bytes: 8,
      isNanBoxed: true,
      load: (offset) => `fld f${n}, ${offset}(ra)`,
      store: (offset) => `fsd f${n}, ${offset}(ra)`,
    }),
  );
  return {
    triple: `${architecture}-unknown-linux-gnu`,
    features: "+d",
    architecture,
    registers: has("zfinx") ? integers : [...integers, ...floats],
    pause: (address) =>
      `addi sp, sp, -16; ${store} ra, (sp); li ra, ${address}; jalr ra; ${load} ra, (sp); addi sp, sp, 16`,
    loop: ({ state, loads, stores }) => `
pause:  ${store} a0, 8(sp); li a0, ${state}; ${store} ra, 8(a0); ${store} sp, 16(a0)
        mv ra, a0; ${load} a0, 8(sp)
        ${stores}
start:  li ra, ${state}; ${load} s0, (ra)
next:   ${["a3", "a0", "a1", "a2"].map((register, at) => `${load} ${register}, ${at * word}(s0)`).join("; ")}
        addi s0, s0, ${4 * word}; jr a3
copy:   lb a3, (a1); sb a3, (a0); addi a0, a0, 1; addi a1, a1, 1; addi a2, a2, -1; bnez a2, copy; j next
write:  li a0, 1; li a7, 64; ecall; j next
map:    li a2, 3; li a3, 0x32; li a4, -1; li a5, 0; li a7, 222; ecall; j next
exit:   li a7, 93; ecall
resume: ${store} s0, (ra); ${load} sp, 16(ra)
        ${loads}
        ${load} ra, 8(ra); jr ra`,
  };
}

/** Floats in integer registers reuse the encodings of F and D. */
const IN_INTEGER_REGISTERS = ["zfinx", "zdinx", "zhinx", "zhinxmin"];
/** Those that qemu 7 has, but not by default. From 8.2 on, `max` has all the standard ones. */
const OPTIONAL = ["zbkb", "zbkc", "zbkx", "zknd", "zkne", "zknh", "zksed", "zksh"];
/** Vendors share the same encodings, so only the function's own are turned on. With each, qemu's first version. */
const VENDORS = {
  xventanacondops: 700,
  xtheadba: 800,
  xtheadbb: 800,
  xtheadbs: 800,
  xtheadcondmov: 800,
  xtheadmac: 800,
  xtheadmemidx: 800,
  xtheadfmemidx: 800,
  xtheadmempair: 800,
};

const processor: TargetRunning["processor"] = ({ triple, has }, qemu = 0) => {
  const base = triple.architecture === "riscv64" ? "rv64" : "rv32";
  const inIntegers = IN_INTEGER_REGISTERS.filter(has);
  if (has("zcmp") || has("zcmt") || has("zclsd")) return { lacks: "is not set up for Zcmp, Zcmt or Zclsd" };
  if (qemu < 700) return inIntegers.length > 0 ? { lacks: "cannot be told to use Zfinx" } : {};
  const vendors = Object.entries(VENDORS).flatMap(([name, since]) => (has(name) && qemu >= since ? name : []));
  const on = (names: readonly string[]): string => [...names, ...vendors].map((name) => `,${name}=true`).join("");
  if (inIntegers.length > 0)
    return {
      cpu: `${base},f=false,d=false${qemu >= 801 ? ",zfa=false" : ""}${on([...inIntegers, ...OPTIONAL.filter(has)])}`,
    };
  return { cpu: qemu >= 802 ? `max${on([])}` : `${base}${on([...OPTIONAL, "Zfh"])}` };
};

/** The low part is signed, so the high part is rounded. The low 12 bits fall outside the instruction. */
const high = (address: (site: RelocationSite) => bigint): Relocation => ({
  value: (site) => address(site) + 0x800n,
  fields: [
    [32, 12],
    [12, 20],
  ],
});
const paired = ({ symbol, valueAt }: RelocationSite): bigint => valueAt(symbol) - 0x800n;
const I_TYPE: Relocation["fields"] = [[20, 12]];
const S_TYPE: Relocation["fields"] = [
  [7, 5],
  [25, 7],
];
const jump = (bytes: number, ...fields: [number, number][]): Relocation => ({
  value: (site) => relative(site) >> 1n,
  bytes,
  fields,
  isChecked: true,
});

const RELOCATIONS: TargetRunning["relocations"] = {
  1: { value: absolute }, // 32
  2: { value: absolute, bytes: 8 }, // 64
  16: jump(4, [8, 4], [25, 6], [7, 1], [31, 1]), // BRANCH
  17: jump(4, [21, 10], [20, 1], [12, 8], [31, 1]), // JAL
  20: high((site) => site.got(site.symbol) + site.addend - site.place), // GOT_HI20
  23: high(relative), // PCREL_HI20
  24: { value: paired, fields: I_TYPE }, // PCREL_LO12_I
  25: { value: paired, fields: S_TYPE }, // PCREL_LO12_S
  26: high(absolute), // HI20
  27: { value: absolute, fields: I_TYPE }, // LO12_I
  28: { value: absolute, fields: S_TYPE }, // LO12_S
  35: { value: (site) => site.old + absolute(site) }, // ADD32
  39: { value: (site) => site.old - absolute(site) }, // SUB32
  43: IGNORED, // ALIGN
  44: jump(2, [3, 2], [10, 2], [2, 1], [5, 2], [12, 1]), // RVC_BRANCH
  45: jump(2, [3, 3], [11, 1], [2, 1], [7, 1], [6, 1], [9, 2], [8, 1], [12, 1]), // RVC_JUMP
  51: IGNORED, // RELAX
  57: { value: relative }, // 32_PCREL
};

export default {
  harness,
  processor,
  distrust(fn, qemu) {
    if (qemu && qemu < 800 && hasOpcode(fn, /^CTZW$/)) return "qemu gets ctzw wrong before 8.0";
    const isLost = qemu && !fn.subtarget.has("64bit") && hasOpcode(fn, /^FSGNJ[NX]_H_INX$/);
    return isLost ? "on RV32, qemu drops the result of Zhinx's fsgnjn.h and fsgnjx.h" : undefined;
  },
  relocations: RELOCATIONS,
} satisfies TargetRunning;
