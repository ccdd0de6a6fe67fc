/**
 * Gives core the port's services. Each is checked first, since anyone may write one, and its calls get tracing spans.
 */
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import {
  Actions,
  type ActionsService,
  type Camera,
  Desktop,
  DesktopError,
  type DesktopService,
  type Gap,
} from "../port/index.js"
import { list } from "../request/Arguments.js"
import { perDesktop } from "./PerDesktop.js"

const methods = ["apps", "processes", "windows", "tree", "capture", "changes", "retain"] as const

const lacking = <S>(service: S, names: ReadonlyArray<keyof S & string>) =>
  names.filter((name) => !Predicate.isFunction(service?.[name]))

const incomplete = (name: string, missing: ReadonlyArray<string>, fix: string) =>
  new DesktopError({
    reason: "desktop_unavailable",
    message: `The ${name} service that was provided is incomplete: it lacks ${list(missing, "and")}. ${fix}`,
  })

/** Attributes are numbers, roles and reasons only: never an app's text, nor what is typed. */
const span = (method: string, attributes: Record<string, unknown> = {}) =>
  Effect.withSpan(`deskwait.port.${method}`, { attributes, captureStackTrace: false })

const reading =
  (method: string, attributes?: Record<string, unknown>) =>
  <A extends { readonly gaps: ReadonlyArray<Gap> }, E>(read: Effect.Effect<A, E>) =>
    read.pipe(
      Effect.tap(({ gaps }) => gaps[0] && Effect.annotateCurrentSpan("gap", gaps[0].reason)),
      span(method, attributes),
    )

const tracedCamera = (camera: Camera): Camera => ({
  take: (window, withinMs) => reading("take", { window: window.id })(camera.take(window, withinMs)),
  repaints: camera.repaints,
})

const optional = (desktop: DesktopService): Pick<DesktopService, "camera" | "idleMs" | "recognize"> => {
  const [camera, recognize] = [desktop.camera?.bind(desktop), desktop.recognize?.bind(desktop)]
  return {
    camera: camera && ((window) => Effect.map(camera(window), tracedCamera)),
    idleMs: desktop.idleMs?.bind(desktop),
    recognize: recognize && ((picture, withinMs) => reading("recognize")(recognize(picture, withinMs))),
  }
}

const traced = (desktop: DesktopService): DesktopService => ({
  ready: span("ready")(desktop.ready),
  apps: (withinMs) => reading("apps")(desktop.apps(withinMs)),
  processes: (sought, withinMs) => reading("processes")(desktop.processes(sought, withinMs)),
  windows: (apps, withinMs, query) => reading("windows", { apps: apps.length })(desktop.windows(apps, withinMs, query)),
  tree: (window, query) => {
    const attributes = { pid: window.pid, window: window.id, roles: query.roles?.join() ?? "all" }
    return reading("tree", attributes)(desktop.tree(window, query))
  },
  capture: (window, withinMs) => reading("capture", { window: window.id })(desktop.capture(window, withinMs)),
  ...optional(desktop),
  // A subscription outlives the wait that began it, so it gets no span. Its hints are logged instead.
  changes: (topic) => desktop.changes(topic),
  retain: (refs) => span("retain", { refs: refs.length })(desktop.retain(refs)),
})

const checked = perDesktop((desktop): Either.Either<DesktopService, DesktopError> => {
  const missing = [...(Effect.isEffect(desktop.ready) ? [] : ["ready"]), ...lacking(desktop, methods)]
  const fix = "Use the layer of deskwait/native or deskwait/testing, or makeDesktop from deskwait/unstable/port."
  return missing.length === 0 ? Either.right(traced(desktop)) : Either.left(incomplete("Desktop", missing, fix))
})

/**
 * Checks a Desktop and adds its spans. Every user of one Desktop gets the same object, which is the key to the state
 * that they share.
 */
export const check = (given: DesktopService) => checked(Predicate.isObject(given) ? given : Object.create(null))

export const desktop: Effect.Effect<DesktopService, DesktopError, Desktop> = Effect.flatMap(Desktop, check)

export const actions: Effect.Effect<ActionsService, DesktopError, Actions> = Effect.flatMap(Actions, (given) =>
  lacking(given, ["perform"]).length > 0
    ? incomplete("Actions", ["perform"], "Nothing was sent. Use the layer of deskwait/native or deskwait/testing.")
    : Effect.succeed<ActionsService>({
        turn: given.turn,
        perform: (action, sending) => {
          const role = "element" in action ? action.element?.role : undefined
          return span("perform", { action: action._tag, role })(given.perform(action, sending))
        },
      }),
)
