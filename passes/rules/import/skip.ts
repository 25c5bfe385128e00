/** Thrown for a valid pattern that GlobalISel cannot use. It is no Error, as most targets throw thousands. */
export class Skip {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

export function skip(reason: string): never {
  throw new Skip(reason);
}
