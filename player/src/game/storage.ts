/** Where a browser refuses storage, what would have been kept lasts only as long as the page. */
export function withStorage<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch (error) {
    console.warn(error);
  }
}
