/** Keeps what the programs that deskwait starts print. */
import { closeSync, fstatSync, mkdtempSync, openSync, readSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { stripVTControlCharacters } from "node:util"
import * as Effect from "effect/Effect"

export interface Printed {
  readonly program: string
  readonly text: string
  /** Whether the output was too long, so that `text` is only its end. */
  readonly isCut: boolean
}

const mostBytes = 64_000

/**
 * Opens a temporary file and removes it at once, so that nothing is left behind and nobody else can open it to read a
 * secret.
 */
const nameless = () => {
  const folder = mkdtempSync(join(tmpdir(), "deskwait-"))
  try {
    return openSync(join(folder, "output"), "a+")
  } finally {
    rmSync(folder, { recursive: true })
  }
}

const endOf = (descriptor: number) => {
  const { size } = fstatSync(descriptor)
  const bytes = Buffer.alloc(Math.min(size, mostBytes))
  readSync(descriptor, bytes, 0, bytes.length, size - bytes.length)
  const text = stripVTControlCharacters(bytes.toString())
  // A first line that was cut is dropped. It could start with the last few characters of a secret, too few to be
  // recognized and masked.
  return size > mostBytes ? { text: text.slice(text.indexOf("\n") + 1), isCut: true } : { text, isCut: false }
}

export const keeping = Effect.gen(function* () {
  const files: Array<{ readonly program: string; readonly descriptor: number }> = []
  yield* Effect.addFinalizer(() => Effect.sync(() => files.map(({ descriptor }) => closeSync(descriptor))))

  const outputFor = (program: string) => {
    const descriptor = nameless()
    files.push({ program, descriptor })
    return descriptor
  }
  const soFar = (): ReadonlyArray<Printed> =>
    files.map(({ descriptor, program }) => ({ program, ...endOf(descriptor) }))
  return { outputFor, soFar }
})
