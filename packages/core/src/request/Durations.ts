const units: Readonly<Record<string, number>> = { ms: 1, s: 1_000, m: 60_000, h: 3_600_000 }

/** The milliseconds in a duration as people write one: `500ms`, `1.5s`, `2m`, `1h`, or a plain whole number. */
export const millisOf = (text: string): number | undefined => {
  const [, amount, unit = "ms"] = /^(\d+|\d*\.\d+(?= ?[a-z])) ?(ms|s|m|h)?$/.exec(text.trim().toLowerCase()) ?? []
  return amount === undefined ? undefined : Math.round(Number(amount) * (units[unit] ?? 1))
}
