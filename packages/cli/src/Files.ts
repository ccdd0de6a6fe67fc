import { createReadStream, writeFileSync } from "node:fs"
import { largestRequestBytes, quote } from "deskwait/tools"
import * as Effect from "effect/Effect"
import { invalid } from "./Invocation.js"

/** Node's "ENOENT: no such file or directory, open 'x'", without the code and the call. */
const why = (error: unknown) => String((error as Error).message).replace(/^\w+: |, \w+( '.*')?$/gs, "")

/** Stops just past the limit, which is enough for core to refuse the file, however long or endless it is. */
export const readWorkflow = (path: string) =>
  Effect.tryPromise({
    try: async () => {
      const chunks: Array<Buffer> = []
      let size = 0
      for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
        chunks.push(chunk)
        size += chunk.length
        if (size > largestRequestBytes) break
      }
      return Buffer.concat(chunks)
    },
    catch: (error) => invalid(`Could not read ${quote(path, 200)}: ${why(error)}.`),
  })

export const saveScreenshot = (path: string, image: Uint8Array) =>
  Effect.try({
    try: () => writeFileSync(path, image),
    catch: (error) => invalid(`--screenshot could not write ${quote(path, 200)}: ${why(error)}.`),
  })
