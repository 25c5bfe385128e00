/** Ends a run early. Many runs do, so it is no `Error`, which would record a stack each time. */
export class Stop {
  readonly kind: "trap" | "undefined" | "limit";
  /** For undefined behaviour, what it is. */
  readonly reason: string;

  constructor(kind: Stop["kind"], reason: string = "") {
    this.kind = kind;
    this.reason = reason;
  }
}
