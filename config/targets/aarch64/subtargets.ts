import type { Subtarget, TargetSubtargets } from "mirlit/target";

/** LDAPUR is slow on some cores from v8.4-A to v8.7-A, so a generic CPU of those versions avoids it. */
function avoidsLdapur(subtarget: Subtarget): boolean {
  const isGeneric = subtarget.fields.has("AvoidLDAPUR") && subtarget.fields.get("ARMProcFamily") === undefined;
  return isGeneric && subtarget.has("v8.4a") && !subtarget.has("v8.8a");
}

export default {
  complete: ({ architecture }, { cpu }) => ({ cpu: cpu || (architecture === "arm64e" ? "apple-a12" : "generic") }),
  adjust: (subtarget) => (avoidsLdapur(subtarget) ? "+avoid-ldapur" : ""),
} satisfies TargetSubtargets;
