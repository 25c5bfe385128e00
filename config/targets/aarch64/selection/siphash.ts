// SipHash-2-4, which turns a string into a pointer authentication discriminator. Node's crypto module lacks it.
const INITIAL_STATE = [0x736f6d6570736575n, 0x646f72616e646f6dn, 0x6c7967656e657261n, 0x7465646279746573n];

const rotated = (word: bigint, by: bigint): bigint => BigInt.asUintN(64, (word << by) | (word >> (64n - by)));

export function sipHash(key: Buffer, message: Buffer): bigint {
  const state = INITIAL_STATE.map((word, index) => word ^ key.readBigUInt64LE(8 * (index % 2)));
  const mix = (sum: number, other: number, by: bigint): void => {
    state[sum] = BigInt.asUintN(64, state[sum] + state[other]);
    state[other] = rotated(state[other], by) ^ state[sum];
  };
  const stir = (rounds: number): void => {
    for (let round = 0; round < rounds; round++) {
      mix(0, 1, 13n);
      state[0] = rotated(state[0], 32n);
      mix(2, 3, 16n);
      mix(0, 3, 21n);
      mix(2, 1, 17n);
      state[2] = rotated(state[2], 32n);
    }
  };
  const padded = Buffer.concat([message, Buffer.alloc(7 - (message.length % 8)), Buffer.of(message.length)]);
  for (let at = 0; at < padded.length; at += 8) {
    const word = padded.readBigUInt64LE(at);
    state[3] ^= word;
    stir(2);
    state[0] ^= word;
  }
  state[2] ^= 0xffn;
  stir(4);
  return state.reduce((hash, word) => hash ^ word);
}
