import type { TargetConventions } from "mirlit/target";

export default {
  dataLayout: ({ architecture }) =>
    `${/(eb|_be)$/.test(architecture) ? "E" : "e"}-m:e-p:64:64-i64:64-i128:128-n32:64-S128`,
} satisfies TargetConventions;
