import type { TargetPlugin } from "mirlit/target";
import { RANDOM_MACHINES } from "./random-machines.ts";
import { AARCH64_REFUSALS, RISCV_REFUSALS } from "./refusals.ts";

const usualCodeModels = () => ["small", "medium", "large"] as const;

export const BUILT_IN_TARGETS: readonly TargetPlugin[] = [
  {
    name: "AArch64",
    architectures: /^(aarch64(_be|_32)?|arm64(e|ec|_32)?)$/,
    builtInTd: "config/targets/aarch64/td/AArch64.td",
    builtInLacks:
      /^(call-saved-x\d+|reserve-x[1-7]|cpa|d128|f(32|64)mm|fprcvt|lsfe|(sme2?|ssve|sve2)(-.+|p[12])?|sve-(aes|sha3|f16f32mm)|v8r|v9\.[56]a|a\d+(ae|c)?|(ampere|apple-|cortex-|exynos|neoverse).+|falkor|kryo|olympus|oryon-1|saphira|thunderx3t110)$/,
    ...AARCH64_REFUSALS,
    randomMachine: (architecture) => (architecture.endsWith("_32") ? undefined : RANDOM_MACHINES.aarch64),
    codeModels: ({ objectFormat }) => (objectFormat === "elf" ? ["tiny", "small", "large"] : ["small", "large"]),
    parts: {
      subtargets: () => import("./aarch64/subtargets.ts"),
      conventions: () => import("./aarch64/conventions.ts"),
      conditions: () => import("./aarch64/conditions.ts"),
      legality: () => import("./aarch64/legality/index.ts"),
      banks: () => import("./aarch64/banks/index.ts"),
      selection: () => import("./aarch64/selection/index.ts"),
      examples: () => import("./aarch64/examples.ts"),
      assembly: () => import("./aarch64/assembly.ts"),
      semantics: () => import("./aarch64/semantics.ts"),
      running: () => import("./aarch64/running.ts"),
    },
  },
  {
    name: "RISCV",
    architectures: /^riscv(32|64)$/,
    builtInTd: "config/targets/riscv/td/RISCV.td",
    builtInLacks:
      /^(q|z[fdh]inx(min)?|zc(d|f|lsd)|zilsd|zk[ns]?|zvfbfwma|rv[abi]2\d[su]\d+|(experimental-(rvm|xqc|zala|zv)|x(andes|cv|mips|sf|thead|wch)).+)$/,
    ...RISCV_REFUSALS,
    randomMachine: (architecture) => RANDOM_MACHINES[architecture as "riscv32" | "riscv64"],
    codeModels: usualCodeModels,
    parts: {
      subtargets: () => import("./riscv/subtargets.ts"),
      conventions: () => import("./riscv/conventions.ts"),
      conditions: () => import("./riscv/conditions.ts"),
      legality: () => import("./riscv/legality/index.ts"),
      banks: () => import("./riscv/banks.ts"),
      selection: () => import("./riscv/selection/index.ts"),
      examples: () => import("./riscv/examples.ts"),
      assembly: () => import("./riscv/assembly.ts"),
      semantics: () => import("./riscv/semantics.ts"),
      running: () => import("./riscv/running.ts"),
    },
  },
  {
    name: "AMDGPU",
    architectures: /^amdgcn$/,
    builtInTd: "config/targets/amdgpu/td/AMDGPU.td",
    codeModels: usualCodeModels,
    parts: {
      subtargets: () => import("./amdgpu/subtargets.ts"),
      conventions: () => import("./amdgpu/conventions.ts"),
      conditions: () => import("./amdgpu/conditions.ts"),
      legality: () => import("./amdgpu/legality/index.ts"),
      selection: () => import("./amdgpu/selection/index.ts"),
      examples: () => import("./amdgpu/examples.ts"),
      assembly: () => import("./amdgpu/assembly.ts"),
      semantics: () => import("./amdgpu/semantics.ts"),
    },
  },
  {
    name: "ARM",
    architectures: /^(arm|thumb)(eb)?(v.*)?$/,
    codeModels: usualCodeModels,
    parts: {
      subtargets: () => import("./arm/subtargets.ts"),
      conventions: () => import("./arm/conventions.ts"),
      conditions: () => import("./arm/conditions.ts"),
      selection: () => import("./arm/selection.ts"),
      examples: () => import("./arm/examples.ts"),
      assembly: () => import("./arm/assembly.ts"),
      running: () => import("./arm/running.ts"),
    },
  },
  {
    name: "X86",
    architectures: /^(x86[_-]64h?|amd64|i[3-9]86|x86)$/,
    codeModels: () => ["small", "kernel", "medium", "large"],
    parts: {
      subtargets: () => import("./x86/subtargets.ts"),
      conventions: () => import("./x86/conventions.ts"),
      conditions: () => import("./x86/conditions.ts"),
      selection: () => import("./x86/selection.ts"),
      examples: () => import("./x86/examples.ts"),
      assembly: () => import("./x86/assembly.ts"),
      running: () => import("./x86/running.ts"),
    },
  },
  {
    name: "Mips",
    architectures: /^mips/,
    codeModels: usualCodeModels,
    parts: {
      subtargets: () => import("./mips/subtargets.ts"),
      conventions: () => import("./mips/conventions.ts"),
      conditions: () => import("./mips/conditions.ts"),
      examples: () => import("./mips/examples.ts"),
      assembly: () => import("./mips/assembly.ts"),
    },
  },
  {
    name: "PowerPC",
    architectures: /^(powerpc|ppc)(32|64)?(le)?$/,
    codeModels: usualCodeModels,
    parts: {
      subtargets: () => import("./powerpc/subtargets.ts"),
      conventions: () => import("./powerpc/conventions.ts"),
      conditions: () => import("./powerpc/conditions.ts"),
      examples: () => import("./powerpc/examples.ts"),
      assembly: () => import("./powerpc/assembly.ts"),
    },
  },
  {
    name: "BPF",
    architectures: /^bpf(el|eb|_le|_be)?$/,
    parts: {
      conventions: () => import("./bpf/conventions.ts"),
      conditions: () => import("./bpf/conditions.ts"),
      examples: () => import("./bpf/examples.ts"),
      assembly: () => import("./bpf/assembly.ts"),
    },
  },
  { name: "M68k", architectures: /^m68k$/, parts: { assembly: () => import("./m68k/assembly.ts") } },
  { name: "R600", architectures: /^r600$/, parts: { assembly: () => import("./amdgpu/assembly.ts") } },
];
