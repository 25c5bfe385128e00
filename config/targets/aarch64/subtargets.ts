import type { Subtarget, TargetSubtargets } from "mirlit/target";

/** Code for no family in particular must suit the processors of these versions on which LDAPUR is slow. */
function avoidsLdapur(subtarget: Subtarget): boolean {
  const isGeneric = subtarget.fields.has("AvoidLDAPUR") && subtarget.fields.get("ARMProcFamily") === undefined;
  return isGeneric && subtarget.has("v8.4a") && !subtarget.has("v8.8a");
}

export default {
  complete: ({ architecture }, { cpu }) => ({ cpu: cpu || (architecture === "arm64e" ? "apple-a12" : "generic") }),
  adjust: (subtarget) => (avoidsLdapur(subtarget) ? "+avoid-ldapur" : ""),
} satisfies TargetSubtargets;
