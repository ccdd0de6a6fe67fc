import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { afterAll, beforeAll, expect, it } from "vitest"
import { deskwait } from "./Product.js"

const HOME = mkdtempSync(join(tmpdir(), "deskwait-home-"))
const works = async (env = {}) =>
  expect(await deskwait({ HOME, ...env }, "apps --help")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Usage"),
    stderr: "",
  })

let cache: string

beforeAll(async () => {
  await works()
  cache = join(
    HOME,
    readdirSync(HOME, { recursive: true, encoding: "utf8" }).find((name) => name.endsWith("/apps")) ?? "",
  )
})
afterAll(() => rmSync(HOME, { recursive: true }))

it("a second run takes the code cache as it is", async () => {
  const before = statSync(cache)
  await works()
  expect([before.isFile(), statSync(cache).ino]).toEqual([true, before.ino])
})

it.each([
  ["cut short", (bytes: Buffer) => bytes.subarray(0, 1_000)],
  ["zeroed in one block", (bytes: Buffer) => bytes.fill(0, 8_192, 12_288)],
  ["of another build", (bytes: Buffer) => Buffer.concat([Buffer.from("// other"), bytes.subarray(8)])],
])("a cache that is %s is replaced", async (_, spoil) => {
  const spoilt = spoil(readFileSync(cache))
  writeFileSync(cache, spoilt)
  await works()
  expect(readFileSync(cache).equals(spoilt)).toBe(false)
})

it("runs where no cache can be written", () => works({ XDG_CACHE_HOME: cache }))
