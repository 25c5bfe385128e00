// Strings that hold one byte per character, which is what LLVM's regexes match.

export function byteString(data: string | Uint8Array): string {
  if (typeof data === "string" && !/[^\0-\x7f]/.test(data)) return data;
  const buffer = typeof data === "string" ? Buffer.from(data) : Buffer.from(data.buffer, data.byteOffset, data.length);
  return buffer.toString("latin1");
}

/** A letter, a digit or an underscore. */
export function isWordByte(code: number): boolean {
  const lower = code | 0x20;
  return (lower >= 0x61 && lower <= 0x7a) || (code >= 0x30 && code <= 0x39) || code === 0x5f;
}
