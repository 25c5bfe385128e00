// Unsigned numbers of any size, in either byte order.

export const viewOf = ({ buffer, byteOffset, length }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset, length);

export function readUnsigned(view: DataView, at: number, size: number, isLittle: boolean): bigint {
  if (size === 8) return view.getBigUint64(at, isLittle);
  if (size === 4) return BigInt(view.getUint32(at, isLittle));
  if (size === 1) return BigInt(view.getUint8(at));
  const part = size > 8 ? 8 : 1;
  const low = readUnsigned(view, isLittle ? at : at + size - part, part, isLittle);
  return (readUnsigned(view, isLittle ? at + part : at, size - part, isLittle) << BigInt(8 * part)) | low;
}

/** Drops the bits that do not fit. */
export function writeUnsigned(view: DataView, at: number, size: number, isLittle: boolean, value: bigint): void {
  const part = size >= 8 ? 8 : size >= 4 ? 4 : 1;
  const start = isLittle ? at : at + size - part;
  if (part === 8) view.setBigUint64(start, value, isLittle);
  else if (part === 4) view.setUint32(start, Number(BigInt.asUintN(32, value)), isLittle);
  else view.setUint8(start, Number(BigInt.asUintN(8, value)));
  if (size > part) writeUnsigned(view, isLittle ? at + part : at, size - part, isLittle, value >> BigInt(8 * part));
}
