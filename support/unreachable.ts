/** Ends an exhaustive switch: the compiler rejects the call if a case is missing. */
export function unreachable(value: never): never {
  throw new Error(`unhandled case: ${(value as { kind?: string }).kind ?? String(value)}`);
}
