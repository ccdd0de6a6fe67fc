/** Questions about a page's objects that several rules share, so that one read asks each only once. */
import type { Bounds } from "deskwait/port"
import type { CallBatch } from "../../atspi/CallBatch.js"
import * as NativeRole from "../../atspi/NativeRole.js"
import { Accessible, Component, isReal, type Reference, rootPath } from "../../atspi/Protocol.js"

export const keyOf = ({ owner, path }: Reference) => owner + path

/** Makes a question be asked at most once for each object in a read. */
export const oncePerRead = <A>(ask: (calls: CallBatch, at: Reference) => Promise<A>) => {
  const reads = new WeakMap<CallBatch, Map<string, Promise<A>>>()
  return (calls: CallBatch, at: Reference) => {
    const answers = reads.get(calls) ?? new Map<string, Promise<A>>()
    const answer = answers.get(keyOf(at)) ?? ask(calls, at)
    reads.set(calls, answers.set(keyOf(at), answer))
    return answer
  }
}

export const native = oncePerRead(NativeRole.ask)

export const states = oncePerRead((calls, at) => calls.ask(at, Accessible.states))

export const count = oncePerRead(async (calls, at) => (await calls.ask(at, Accessible.childCount)) ?? 0)

const existing = (at: Reference | undefined) => (isReal(at) ? at : undefined)

export const parent = oncePerRead(async (calls, at) => existing(await calls.ask(at, Accessible.parent)))

export const childAt = async (calls: CallBatch, at: Reference, index: number) =>
  existing(await calls.ask(at, Accessible.childAt(index)))

export const children = oncePerRead(async (calls, at) => (await calls.ask(at, Accessible.children)) ?? [])

export const attributes = oncePerRead(
  async (calls, at): Promise<ReadonlyMap<string, string>> => (await calls.ask(at, Accessible.attributes)) ?? new Map(),
)

/** An object's box within its window. Undefined for an object that takes up no room. */
export const box = oncePerRead(async (calls, at): Promise<Bounds | undefined> => {
  const found = await calls.ask(at, Component.inWindow)
  return found && found.width > 0 && found.height > 0 ? found : undefined
})

/** The most ancestors that are climbed, since a faulty tree may have a cycle. */
const deepest = 256

/** An object's ancestors, nearest first, up to its app. */
export async function* ancestors(calls: CallBatch, from: Reference) {
  let at = await parent(calls, from)
  for (let depth = 0; at !== undefined && depth < deepest; depth++) {
    yield at
    if (at.path === rootPath) return
    at = await parent(calls, at)
  }
}

/** An object's ancestors, nearest first, up to and including its document. None if it is in no page. */
export const ancestorsInPage = async (calls: CallBatch, from: Reference) => {
  const line: Array<Reference> = []
  for await (const at of ancestors(calls, from)) {
    line.push(at)
    if ((await native(calls, at)) === "document web") return line
  }
  return []
}

/** Whether an object's parent still counts it as a child. One that has left the tree can keep naming its parent. */
export const isListed = async (calls: CallBatch, at: Reference, by: Reference) =>
  (await children(calls, by)).some(({ path }) => path === at.path)
