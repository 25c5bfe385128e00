import type { TargetConventions, Triple } from "mirlit/target";
import { mangling } from "../common-conventions.ts";

/** Whether a function's address is that of a descriptor, as on AIX and in the first 64-bit ELF ABI. */
function hasDescriptors({ architecture, os, osVersion, environment }: Triple): boolean {
  if (os === "aix") return true;
  if (!architecture.endsWith("64") || os === "openbsd" || environment.startsWith("musl")) return false;
  return os !== "freebsd" || parseInt(osVersion) < 13;
}

export default {
  dataLayout(triple) {
    const { architecture, os, objectFormat } = triple;
    const bits = architecture.includes("64") ? 64 : 32;
    return [
      architecture.endsWith("le") ? "e" : "E",
      objectFormat === "xcoff" ? "m:a" : mangling(triple),
      bits === 32 || triple.text.includes("-lv2") ? "p:32:32" : [],
      hasDescriptors(triple) ? `Fi${bits}` : "Fn32",
      bits === 64 ? "i64:64-i128:128-n32:64" : "i64:64-n32",
      bits === 64 && ["aix", "linux"].includes(os) ? "S128-v256:256:256-v512:512:512" : [],
    ]
      .flat()
      .join("-");
  },
} satisfies TargetConventions;
