/**
 * A handle links a found element in a result to the real element, so that the caller can pass the result back as a
 * target. Handles are stored apart from results, which stay plain data.
 */
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { perDesktop } from "../desktop/PerDesktop.js"
import * as Port from "../desktop/Port.js"
import type { ElementRef, Role } from "../port/index.js"
import type { ElementSelector } from "../request/Arguments.js"

export interface Handle {
  readonly ref: ElementRef
  readonly role: Role.Role
  /** Undefined if the title was not read. */
  readonly title: string | undefined
  /** The matcher that found this element and no other in its window. It finds the element again after a rebuild. */
  readonly standIn?: ElementSelector | undefined
  /** A pressed element often goes away, so conditions and reads take it to mean its window. */
  readonly wasPressed?: boolean | undefined
}

interface Found {
  readonly target: object
}

/** The key is the element's `target` object, so that a shallow copy of the element has the same handle. */
const handles = new WeakMap<object, Handle>()

export const attach = <F extends Found>(found: F, handle: Handle): F => {
  handles.set(found.target, handle)
  return found
}

export const of = (found: object) => ("target" in found ? handles.get(found.target as object) : undefined)

/** Adds to what is known of an element that has a handle. */
export const amend = <F extends Found>(found: F, more: Partial<Handle>): F => {
  const handle = of(found)
  return handle === undefined ? found : attach(found, { ...handle, ...more })
}

const mostKept = 256

const keptOf = perDesktop(() => new Map<string, Scope.CloseableScope>())

/** Retains the refs of these elements, which a backend may otherwise forget. Only the latest finds stay retained. */
export const keep = (found: ReadonlyArray<Found>) =>
  Effect.gen(function* () {
    const desktop = yield* Port.desktop
    const kept = keptOf(desktop)
    const refs = found.flatMap((each) => of(each)?.ref ?? [])
    const key = refs.join()
    const known = kept.get(key)
    const scope = known ?? (yield* Scope.make())
    // A map keeps the order of insertion, so this makes a repeated find the latest.
    kept.delete(key)
    kept.set(key, scope)
    if (known !== undefined) return
    yield* Scope.extend(desktop.retain(refs), scope)
    for (const [oldest, held] of [...kept].slice(0, -mostKept)) {
      kept.delete(oldest)
      yield* Scope.close(held, Exit.void)
    }
  }).pipe(Effect.uninterruptible)
