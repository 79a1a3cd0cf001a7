/** Numbers from 0 up to 1 that are the same for the same seed. */
export function chance(seed: number): () => number {
  let count = Math.imul(seed, 0x2c1b3c6d);
  return () => {
    count = (count + 0x9e3779b9) | 0;
    const stirred = Math.imul(count ^ (count >>> 16), 0x85ebca6b);
    const mixed = Math.imul(stirred ^ (stirred >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}
