import { CommandExecutor } from "@effect/platform/CommandExecutor"
import { FileSystem } from "@effect/platform/FileSystem"
import * as NodeCommandExecutor from "@effect/platform-node/NodeCommandExecutor"
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import type * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Option from "effect/Option"

const theirsOr = <I, S, R>(tag: Context.Tag<I, S>, ours: Layer.Layer<I, never, R>) =>
  Layer.unwrapEffect(
    Effect.map(
      Effect.serviceOption(tag),
      Option.match({ onNone: () => ours, onSome: (theirs) => Layer.succeed(tag, theirs) }),
    ),
  )

/** What the macOS backend needs to build and run its helper: the program's own services if it has them, else Node's. */
export const layer: Layer.Layer<CommandExecutor | FileSystem> = Layer.provideMerge(
  theirsOr(CommandExecutor, NodeCommandExecutor.layer),
  theirsOr(FileSystem, NodeFileSystem.layer),
)
