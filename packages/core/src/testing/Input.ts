/** How a scripted app responds to actions. It does only what any toolkit would do, and the script does the rest. */
import * as Effect from "effect/Effect"
import { type Action, type ActionsService, DesktopError } from "../port/index.js"
import * as Chords from "../request/Chords.js"
import * as Model from "./Model.js"
import * as World from "./World.js"

const notSent = (problem: string) =>
  new DesktopError({ reason: "action_failed", message: `Nothing was sent: ${problem}.` })

const amend = (node: Model.Node, change: Partial<Model.Node["spec"]>) => {
  node.spec = { ...node.spec, ...change }
}

const nameOf = ({ spec }: Model.Node) => spec.id ?? spec.title ?? spec.role

const receivedOf = (action: Action): Model.Received | undefined => {
  switch (action._tag) {
    case "Click":
      return { do: "click", button: action.button, clicks: action.clicks }
    case "ClickAt":
      return { do: "click", button: action.button, clicks: action.clicks, ...action.point }
    case "Type":
      return { do: "type", text: action.text }
    case "Key":
      return { do: "key", text: action.text, keys: action.chords.map(Chords.format).join(" ") }
    case "Select":
      return { do: "select" }
    case "Scroll":
      return { do: "scroll", direction: action.direction, pages: action.pages }
    case "Reveal":
      return { do: "scroll" }
    case "Hover":
      return { do: "hover" }
    case "Focus":
      return { do: "focus" }
    case "Close":
      return { do: "close" }
    case "Quit":
      return { do: "quit" }
    case "Open":
      return { do: "open", ...(action.file !== undefined && { file: action.file }) }
    case "Run":
      return { do: "open", command: action.command }
    case "ShowMenu":
      return undefined
  }
}

interface Place {
  readonly process: World.Process
  readonly window: Model.Node
  /** The window itself, for an action with no element. */
  readonly node: Model.Node
}

const raise = (world: World.World, { node, process, window }: Place) => {
  world.processes = [process, ...world.processes.filter((each) => each !== process)]
  process.root.children = [window, ...process.root.children.filter((each) => each !== window)]
  if (node !== window) for (const each of Model.descendants(window)) amend(each, { focused: each === node })
}

const selectOnly = ({ node, window }: Place) => {
  const line = Model.lineTo(window, node)
  const holder = line.findLast((each) => each !== node && Model.holdsChoices(each)) ?? line.at(-2) ?? window
  for (const each of Model.descendants(holder)) amend(each, { selected: each === node })
  if (holder.spec.role === "combo_box") amend(holder, { value: node.spec.title })
}

const closeMenus = ({ node, window }: Place) => {
  for (const each of Model.lineTo(window, node).slice(0, -1)) if (each.spec.popup) amend(each, { expanded: false })
}

const press = (place: Place) => {
  const { node, process, window } = place
  const { checked, expanded, popup, role } = node.spec
  process.presses.push(nameOf(node))
  if (popup) return amend(node, { expanded: !expanded })
  if (role === "check_box" || role === "switch") amend(node, { checked: !checked })
  if (role === "radio_button") {
    const peers = Model.lineTo(window, node).at(-2)?.children ?? []
    for (const each of peers) if (each.spec.role === role) amend(each, { checked: each === node })
  }
  closeMenus(place)
}

/** Closes the windows that allow it. As on Linux, an app ends with its last window. */
const close = (world: World.World, process: World.Process, windows: ReadonlyArray<Model.Node>) => {
  process.root.children = process.root.children.filter((each) => !windows.includes(each) || each.spec.staysOpen)
  if (process.root.children.length === 0) world.processes = world.processes.filter((each) => each !== process)
}

const isPress = (action: Action) => action._tag === "Click" && action.button === "left" && action.clicks === 1

const apply = (world: World.World, action: Action, place: Place) => {
  const { node, process, window } = place
  if (isPress(action)) press(place)
  if (action._tag === "ShowMenu") amend(node, { expanded: action.isShown })
  if (action._tag === "Close") close(world, process, [window])
  if (action._tag === "Focus" || action._tag === "Key") raise(world, place)
  if (action._tag === "Select") {
    selectOnly(place)
    closeMenus(place)
  }
  if (action._tag === "Key") {
    const field = Model.descendants(window).find(({ spec }) => spec.focused && Model.takesText(spec.role))
    if (field !== undefined) amend(field, { value: (field.spec.value ?? "") + action.text })
  }
  if (action._tag === "Type") amend(node, { value: action.text })
}

export const actionsOf = (
  world: World.World,
  start: (reaction: Effect.Effect<unknown>) => Effect.Effect<unknown>,
): ActionsService => {
  /** Logs the action, and starts the script's handlers of it. */
  const notify = (action: Action, process: World.Process, nodes: ReadonlyArray<Model.Node>, on?: Model.Node) => {
    const what = receivedOf(action)
    if (what === undefined) return Effect.void
    const received = { ...what, ...(on && { on: nameOf(on) }) }
    process.received.push(received)
    const reactions = [
      isPress(action) ? on?.spec.onPress : undefined,
      ...nodes.map(({ spec }) => spec.onAction?.(received)),
    ]
    return Effect.forEach(reactions, (reaction) => (reaction === undefined ? Effect.void : start(reaction)))
  }

  const open = (action: Action<"Open" | "Run">) =>
    Effect.gen(function* () {
      const name = action._tag === "Run" ? action.command[0] : action.app
      const file = action._tag === "Open" ? action.file : undefined
      const { process } =
        world.installed.find(({ opens, process }) =>
          name === undefined
            ? opens.some((ending) => file?.endsWith(ending))
            : process.name.toLowerCase() === name.toLowerCase(),
        ) ?? {}
      if (process === undefined) return yield* notSent("the script has installed no such app")
      const wasRunning = world.processes.includes(process)
      yield* World.change(world, () => {
        world.processes = [process, ...world.processes.filter((each) => each !== process)]
      })
      yield* notify(action, process, process.root.children)
      return { started: { pid: wasRunning ? undefined : process.pid, names: [process.name] } }
    })

  const running = (pid: number) => {
    const process = world.processes.find((each) => each.pid === pid)
    if (process === undefined) return notSent("the app has quit")
    return process.isFrozen ? notSent(World.unresponsive(process).detail) : Effect.succeed(process)
  }

  return {
    perform: (action) =>
      Effect.gen(function* () {
        if (action._tag === "Open" || action._tag === "Run") return yield* open(action)
        const process = yield* running(action._tag === "Quit" ? action.app.pid : action.window.pid)
        const windows = process.root.children
        if (action._tag === "Quit") {
          yield* World.change(world, () => close(world, process, windows))
          return yield* Effect.as(notify(action, process, windows), {})
        }
        const window = windows.find(({ serial }) => serial === action.window.id)
        const ref = "element" in action ? action.element?.ref : undefined
        const node =
          window && (ref === undefined ? window : Model.shown(window, true).find((each) => Model.refOf(each) === ref))
        if (window === undefined || node === undefined) return yield* notSent("the element has gone")
        yield* World.change(world, () => apply(world, action, { process, window, node }))
        yield* notify(action, process, Model.lineTo(window, node).toReversed(), node)
        const isPassword = action._tag === "Type" && node.spec.role === "password_field"
        return isPassword ? { hiddenLength: [...action.text].length } : {}
      }),
  }
}
