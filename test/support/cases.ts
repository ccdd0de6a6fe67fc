/** How many seeded cases a property gets. `npm run test:fast` takes the first quarter of them, and `npm test` all. */
export const cases = (count: number) => (process.env.FAST_TESTS ? Math.ceil(count / 4) : count)
