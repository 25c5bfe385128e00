// Where GlobalISel gave up on a function, and why, by llc's remarks.

/** llc says why it gives up on a function, and goes on. */
export const KEEP_GOING = ["-global-isel-abort=0", "-pass-remarks-missed=gisel-.*"];

export interface GivingUp {
  readonly pass: "irtranslator" | "legalizer" | "regbankselect" | "instruction-select";
  readonly reason: string;
}

/** A remark does not name its pass. */
function passOf(reason: string): GivingUp["pass"] {
  if (/^unable to (translate|lower)/.test(reason)) return "irtranslator";
  if (/^(unable to legalize|inserting blocks)/.test(reason)) return "legalizer";
  return reason.startsWith("unable to map") ? "regbankselect" : "instruction-select";
}

/** By function. */
export function givingUpIn(stderr: string): Map<string, GivingUp> {
  const remarks = stderr.matchAll(/^remark: \S+ (.*) \(in function: (\w+)\)$/gm);
  // The first remark on a function is the cause of any others.
  return new Map(
    Array.from(remarks, ([, reason, name]) => [name, { pass: passOf(reason), reason }] as const).reverse(),
  );
}
