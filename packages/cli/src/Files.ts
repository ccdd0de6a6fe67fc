import { accessSync, constants, createReadStream, statSync, writeFileSync } from "node:fs"
import { dirname } from "node:path"
import { largestRequestBytes, quote } from "deskwait/tools"
import * as Effect from "effect/Effect"
import { type Invocation, invalid } from "./Invocation.js"

/** Node's "ENOENT: no such file or directory, open 'x'", without the code and the call. */
const why = (error: unknown) => String((error as Error).message).replace(/^\w+: |, \w+( '.*')?$/gs, "")

/**
 * Reads a workflow file, or stdin for "-". Reading stops just past the size limit, which is enough for core to refuse
 * the file, so an endless input does no harm.
 */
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

type Flag = "--screenshot" | "--trace"

const writing = (flag: Flag, path: string, write: () => void) =>
  Effect.try({ try: write, catch: (error) => invalid(`${flag} could not write ${quote(path, 200)}: ${why(error)}.`) })

export const save = (flag: Flag, path: string, content: Uint8Array | string) =>
  writing(flag, path, () => writeFileSync(path, content))

export const saveScreenshot = (path: string, image: Uint8Array) => save("--screenshot", path, image)

/**
 * Checks at the start that a file can be written at the end, so that no action is taken whose trace or screenshot would
 * be lost.
 */
export const refuseUnwritable = (flag: Flag, path: string, { command, operand = "" }: Invocation) =>
  writing(flag, path, () => {
    const [file, workflow] = [path, command === "run" ? operand : ""].map((each) =>
      statSync(each, { throwIfNoEntry: false }),
    )
    if (file?.isDirectory() || path.endsWith("/")) throw new Error("it is a folder. Name a file in it")
    if (file && file.ino === workflow?.ino && file.dev === workflow.dev) throw new Error("it is the workflow itself")
    accessSync(file === undefined ? dirname(path) : path, constants.W_OK)
  })
