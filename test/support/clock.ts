/** CLOCK_MONOTONIC in milliseconds. Every process on the machine reads the same one. */
export const now = () => Number(process.hrtime.bigint()) / 1e6
