import { accessSync, constants, statSync } from "node:fs"
import { delimiter, resolve } from "node:path"

const canRun = (path: string) => {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

/** Where a program is, going by the PATH that this process has. */
export const find = (name: string) =>
  (name.includes("/") ? [""] : (process.env.PATH ?? "").split(delimiter))
    .map((folder) => resolve(folder, name))
    .find(canRun)
