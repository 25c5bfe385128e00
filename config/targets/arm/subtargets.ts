import type { TargetSubtargets } from "mirlit/target";

/** Versions whose feature is not `arm` and the version. */
const IRREGULAR_VERSIONS = new Map([
  ["v5", "v5t"],
  ["v5e", "v5te"],
  ["v6j", "v6"],
  ["v6hl", "v6k"],
  ["v6z", "v6kz"],
  ["v6zk", "v6kz"],
  ["v6sm", "v6-m"],
  ["v7", "v7-a"],
  ["v7hl", "v7-a"],
  ["v7l", "v7-a"],
  ["v7em", "v7e-m"],
  ["v8", "v8-a"],
  ["v8l", "v8-a"],
  ["v9", "v9-a"],
]);

const DARWIN_PROCESSORS = new Map([
  ["v7s", "swift"],
  ["v7k", "cortex-a7"],
]);

export default {
  complete({ architecture, os, isDarwin }, request) {
    const version = architecture.replace(/^(arm|thumb)(eb)?|eb$/g, "");
    const cpu = request.cpu || (isDarwin && DARWIN_PROCESSORS.get(version)) || "generic";
    const spelled = IRREGULAR_VERSIONS.get(version) ?? version.replace(/(?<=\d)(?=[arm](\.|$))/, "-");
    const all = [
      version && cpu === "generic" ? `+arm${spelled}` : "",
      architecture.startsWith("thumb") || /m(\.|$)/.test(version) ? "+thumb-mode,+v4t" : "",
      os === "nacl" ? "+nacl-trap" : "",
      os === "windows" ? "+noarm" : "",
      request.features,
    ];
    return { cpu, features: all.join() };
  },
  // Execute-only code has no literal pools, so it needs MOVT wherever there is one.
  adjust: (subtarget) => (subtarget.has("execute-only") && subtarget.has("v8m") ? "-no-movt" : ""),
} satisfies TargetSubtargets;
