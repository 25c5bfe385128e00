/** Something that mirlit noticed and LLVM's tools pass over. */
export interface Warning {
  readonly message: string;
  readonly file?: string;
  readonly line?: number;
}

/** Keeps the runner's other fields out of the public type. */
export function publicWarning({ message, file, line }: Warning): Warning {
  return { message, file, line };
}
