/** SHA-256 (FIPS 180-4). Browsers offer their own only on HTTPS and localhost, and a home server is often neither. */

/** @type {number[]} */
const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);

/** The first 32 bits of a number's fraction. @param {number} value */
const getFractionBits = (value) => ((value % 1) * 2 ** 32) >>> 0;
const INITIAL = PRIMES.slice(0, 8).map((prime) => getFractionBits(Math.sqrt(prime)));
const ROUND_CONSTANTS = PRIMES.map((prime) => getFractionBits(Math.cbrt(prime)));

/** @param {number} word @param {number} bits */
const rotateRight = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** Returns the SHA-256 of `text` as UTF-8, in lower-case hex. @param {string} text */
export function computeSha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(64 * Math.ceil((bytes.length + 9) / 64));
  padded.set([...bytes, 0x80]);
  const message = new DataView(padded.buffer);
  message.setUint32(padded.length - 4, bytes.length * 8);

  let state = INITIAL;
  const words = new Int32Array(64);
  for (let block = 0; block < padded.length; block += 64) {
    let [a, b, c, d, e, f, g, h] = state;
    for (let i = 0; i < 64; i++) {
      if (i < 16) {
        words[i] = message.getInt32(block + 4 * i);
      } else {
        const [x, y] = [words[i - 15], words[i - 2]];
        const [s0, s1] = [
          rotateRight(x, 7) ^ rotateRight(x, 18) ^ (x >>> 3),
          rotateRight(y, 17) ^ rotateRight(y, 19) ^ (y >>> 10),
        ];
        words[i] = words[i - 16] + s0 + words[i - 7] + s1;
      }
      const t1 =
        h +
        (rotateRight(e, 6) ^ rotateRight(e, 11) ^ rotateRight(e, 25)) +
        ((e & f) ^ (~e & g)) +
        ROUND_CONSTANTS[i] +
        words[i];
      const t2 = (rotateRight(a, 2) ^ rotateRight(a, 13) ^ rotateRight(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      [a, b, c, d, e, f, g, h] = [(t1 + t2) | 0, a, b, c, (d + t1) | 0, e, f, g];
    }
    const before = state;
    state = [a, b, c, d, e, f, g, h].map((word, index) => (word + before[index]) >>> 0);
  }
  return state.map((word) => word.toString(16).padStart(8, "0")).join("");
}
