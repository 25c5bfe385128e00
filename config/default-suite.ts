// The settings of a folder that has no config. A native config starts from them too.
export const DEFAULT_SUITE = {
  suffixes: [".mir", ".test"],
  excludes: ["Inputs", "node_modules"],
  /** The targets whose description is built in. */
  features: ["aarch64-registered-target", "amdgpu-registered-target", "riscv-registered-target"],
} as const;
