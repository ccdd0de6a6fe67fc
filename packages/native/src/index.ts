import type { CommandExecutor } from "@effect/platform/CommandExecutor"
import type { FileSystem } from "@effect/platform/FileSystem"
import type { Actions, Desktop } from "deskwait"
import * as Layer from "effect/Layer"
import * as System from "./System.js"

/**
 * The real desktop of this system. It connects on first use; on a system other than Linux and macOS, every call fails
 * with `unsupported_platform`. `NodeContext.layer` provides what it needs.
 */
export const layer: Layer.Layer<Desktop | Actions, never, CommandExecutor | FileSystem> = System.layer(
  Layer.context<System.Host>(),
)
