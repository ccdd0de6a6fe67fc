import * as NodeCommandExecutor from "@effect/platform-node/NodeCommandExecutor"
import * as NodeFileSystem from "@effect/platform-node/NodeFileSystem"
import * as Layer from "effect/Layer"

/** The part of `NodeContext` that the macOS backend needs. */
export const layer = Layer.provideMerge(NodeCommandExecutor.layer, NodeFileSystem.layer)
