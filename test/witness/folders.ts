import { mkdirSync } from "node:fs"
import { join } from "node:path"
import { root } from "../../scripts/lib/commands.mjs"

/** A folder under build/witness, which git ignores. */
export const folder = (name = "") => {
  const path = join(root, "build/witness", name)
  mkdirSync(path, { recursive: true })
  return path
}
