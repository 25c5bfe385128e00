import type { OptionSpec, OptionTable, OptionValues } from "../../../support/options.ts";
import { TARGET_SOURCE_OPTIONS } from "../../../support/target-settings.ts";

// Options that are accepted and ignored: in LLVM they do not affect the passes that are built in here.
// biome-ignore format: lists of names
const IGNORED_FLAGS = [
  // They choose or tune passes of the full pipeline, which -run-pass does not build.
  "global-isel", "fast-isel", "enable-misched", "enable-post-misched", "disable-post-ra", "disable-block-placement",
  "disable-branch-fold", "enable-shrink-wrap", "experimental-debug-variable-locations", "debug-entry-values",
  "aarch64-enable-atomic-cfg-tidy", "aarch64-enable-collect-loh", "aarch64-enable-gisel-sve", "arm-promote-constant",
  "amdgpu-enable-delay-alu", "amdgpu-enable-vopd",
  // They verify the IR, or the work of such passes.
  "disable-verify", "verify-each", "verify-regalloc", "verify-coalescing", "verify-dom-info", "verify-loop-info",
  // They shape assembly.
  "asm-verbose", "show-mc-encoding", "function-sections", "data-sections", "no-integrated-as", "use-ctors",
  "riscv-no-aliases",
];
// biome-ignore format: a list of names
const IGNORED_NUMBERS = [
  "fast-isel-abort", "large-data-threshold", "tls-size", "amdhsa-code-object-version", "riscv-v-vector-bits-max",
  "aarch64-sve-vector-bits-min", "aarch64-sve-vector-bits-max",
];
const IGNORED_CHOICES = {
  "aarch64-neon-syntax": ["generic", "apple"],
  "x86-asm-syntax": ["att", "intel"],
  "float-abi": ["default", "soft", "hard"],
  meabi: ["default", "4", "5", "gnu"],
  regalloc: ["default", "basic", "fast", "greedy", "pbqp"],
  "debugger-tune": ["gdb", "lldb", "dbx", "sce"],
  // `sjlj` is missing, since it changes what the verifier accepts.
  "exception-model": ["default", "dwarf", "arm", "wineh", "wasm"],
};

/** Options that llc turns into an attribute of every function, by the attribute's name. */
const FLAG_ATTRIBUTES = {
  "enable-unsafe-fp-math": "unsafe-fp-math",
  "enable-no-infs-fp-math": "no-infs-fp-math",
  "enable-no-nans-fp-math": "no-nans-fp-math",
  "enable-no-signed-zeros-fp-math": "no-signed-zeros-fp-math",
  "enable-approx-func-fp-math": "approx-func-fp-math",
  "disable-tail-calls": "disable-tail-calls",
};
const DENORMAL_MODES = ["ieee", "preserve-sign", "positive-zero", "dynamic"];
const VALUE_ATTRIBUTES = {
  "frame-pointer": ["all", "non-leaf", "reserved", "none"],
  "denormal-fp-math": DENORMAL_MODES,
  "denormal-fp-math-f32": DENORMAL_MODES,
};

function each(names: readonly string[], kind: OptionSpec["kind"]): OptionTable {
  return Object.fromEntries(names.map((name) => [name, { kind }]));
}

function withChoices(options: Readonly<Record<string, readonly string[]>>): OptionTable {
  return Object.fromEntries(Object.entries(options).map(([name, choices]) => [name, { kind: "string", choices }]));
}

export const UNLISTED_OPTIONS: OptionTable = {
  ...each([...IGNORED_FLAGS, ...Object.keys(FLAG_ATTRIBUTES)], "flag"),
  ...each(IGNORED_NUMBERS, "integer"),
  ...withChoices({ ...IGNORED_CHOICES, ...VALUE_ATTRIBUTES }),
};

export const LLC_OPTIONS = {
  "run-pass": { kind: "list", commas: true, valueName: "PASS,…", help: "Run these passes in order, or `none`" },
  o: { kind: "string", valueName: "FILE", help: "Write here; `-`, the default, is stdout" },
  x: { kind: "string", choices: ["mir"] },
  filetype: { kind: "string", choices: ["asm", "obj", "null"] },
  mtriple: { kind: "string", valueName: "TRIPLE", help: "The target, in place of the module's" },
  march: { kind: "string", valueName: "NAME", help: "The target's architecture" },
  mcpu: { kind: "string", valueName: "NAME", help: "The processor of functions that name none" },
  mattr: { kind: "list", commas: true, valueName: "+A,-B", help: "Turn features on or off" },
  "target-abi": { kind: "string", valueName: "NAME", help: "The ABI" },
  ...TARGET_SOURCE_OPTIONS,
  O: { kind: "string", joined: true, choices: ["0", "1", "2", "3"], help: "The optimization level; 2 by default" },
  "code-model": { kind: "string", choices: ["tiny", "small", "kernel", "medium", "large"], help: "The code model" },
  "relocation-model": {
    kind: "string",
    choices: ["static", "pic", "dynamic-no-pic", "ropi", "rwpi", "ropi-rwpi"],
  },
  // The conditions of rules read it.
  "fp-contract": { kind: "string", choices: ["fast", "on", "off"] },
  "global-isel-abort": {
    kind: "string",
    choices: ["0", "1", "2"],
    help: "1: a failure is fatal. 0 or 2: it marks the function `failedISel`",
  },
  "disable-gisel-legality-check": { kind: "flag", help: "Do not check that a pass's input is legal" },
  "verify-machineinstrs": { kind: "flag", help: "Run the machine verifier after each pass" },
  "no-verify-input": { kind: "flag", help: "Read MIR that only the target's own C++ would let pass" },
  "verify-semantics": { kind: "flag", help: "Check that each generic pass keeps what each function computes" },
  "verify-semantics-inputs": { kind: "integer", valueName: "N", help: "Draw this many inputs for each such check" },
  "verify-cse": { kind: "flag", help: "Check the CSE table after each pass that claims to preserve it" },
  "debugify-and-strip-all-safe": { kind: "flag", help: "Add debug values before each pass, and strip them after it" },
  "simplify-mir": { kind: "flag", help: "Leave out what the parser would assume" },
  "mir-debug-loc": { kind: "flag" },
  "emit-call-site-info": { kind: "flag" },
  "print-before": { kind: "list", commas: true, valueName: "PASS,…", help: "Dump each function before these passes" },
  "print-after": { kind: "list", commas: true, valueName: "PASS,…", help: "Dump each function after these passes" },
  "print-before-all": { kind: "flag" },
  "print-after-all": { kind: "flag" },
  "filter-print-funcs": { kind: "list", commas: true, valueName: "NAME,…", help: "Dump only these functions" },
  "debug-only": { kind: "list", commas: true, valueName: "PASS,…", help: "Trace the decisions of these passes" },
  debug: { kind: "flag" },
  "pass-remarks-missed": { kind: "string", valueName: "REGEX", help: "Show why passes that match gave up" },
  // These passes make no remark of success.
  "pass-remarks": { kind: "string" },
  help: { kind: "flag", aliases: ["h"], help: "Show this text" },
  version: { kind: "flag", help: "Show the version and the built-in targets" },
} as const satisfies OptionTable;

export type LlcOptions = OptionValues<typeof LLC_OPTIONS> & OptionValues<OptionTable>;

export function functionAttributes(options: LlcOptions): Map<string, string> {
  const attributes = new Map<string, string>();
  const give = (name: string, value: LlcOptions[string]): void => {
    if (value !== undefined) attributes.set(name, String(value));
  };
  give("target-cpu", options.mcpu || undefined);
  give("target-features", options.mattr.filter(Boolean).map(signed).join(",") || undefined);
  for (const [option, attribute] of Object.entries(FLAG_ATTRIBUTES)) give(attribute, options[option]);
  for (const name of Object.keys(VALUE_ATTRIBUTES)) give(name, options[name]);
  return attributes;
}

function signed(feature: string): string {
  return (/^[-+]/.test(feature) ? feature : `+${feature}`).toLowerCase();
}
