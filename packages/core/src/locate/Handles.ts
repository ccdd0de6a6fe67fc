/** What a found element stands for when the library is given it back. Results stay plain data, so this is kept aside. */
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
  /** Undefined if it was not read. */
  readonly title: string | undefined
  /** The matcher that found it and nothing else in its window. If it is rebuilt, that finds it again. */
  readonly standIn?: ElementSelector | undefined
  /** What was pressed often goes, so for conditions and reads it stands for its window. */
  readonly wasPressed?: boolean | undefined
}

interface Found {
  readonly target: object
}

/** By the element's `target` object, which a copy of the element shares. */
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

/** A backend may forget a ref that nobody holds, so those of the latest finds are held. */
export const keep = (found: ReadonlyArray<Found>) =>
  Effect.gen(function* () {
    const desktop = yield* Port.desktop
    const kept = keptOf(desktop)
    const refs = found.flatMap((each) => of(each)?.ref ?? [])
    const key = refs.join()
    if (kept.has(key)) return
    const scope = yield* Scope.make()
    kept.set(key, scope)
    yield* Scope.extend(desktop.retain(refs), scope)
    for (const [oldest, held] of [...kept].slice(0, -mostKept)) {
      kept.delete(oldest)
      yield* Scope.close(held, Exit.void)
    }
  }).pipe(Effect.uninterruptible)
