import { describe, expect, it } from "@effect/vitest"
import { Act, Actions, DesktopError, Read, Until, wait } from "deskwait"
import { TestDesktop } from "deskwait/testing"
import * as Effect from "effect/Effect"
import { aButton, button, call, editor, finish, label, later, launch, scripted, withTrees } from "./support.js"

const act = (request, options?) => finish(call("desktop_act", request, options))
const inEditor = (verb, element, more = {}) => ({ do: verb, ...editor, element, ...more })
const refusal = (request, options?) => Effect.map(Effect.flip(act(request, options)), ({ message }) => message)

/** Replaces some of the Actions service, for an effect. */
const backend = (overrides) => Effect.updateService(Actions, (actions) => ({ ...actions, ...overrides(actions) }))

/** A backend that does something else in place of one kind of action. */
const instead = (tag, perform) =>
  backend((real) => ({
    perform: (action, sending) =>
      action._tag === tag ? perform(action, sending, real) : real.perform(action, sending),
  }))

const field = (title, more = {}) => ({ id: title, role: "text_field" as const, title, ...more })
const aField = (title) => ({ role: "text_field", title })
const row = (title, more = {}) => ({ id: title, role: "row" as const, title, ...more })
const item = (title, more = {}) => ({ id: title, role: "menu_item" as const, title, ...more })

const each = (cases, name, body) =>
  it.effect.each(cases)(name, (args: ReadonlyArray<unknown>) => scripted(() => body(...args))())

describe("a request", () => {
  each(
    [
      ["ctrl+s", "ctrl+s"],
      ["Ctrl+S", "ctrl+s"],
      ["S", "shift+s"],
      ["Cmd+Shift+P  Return", "meta+shift+p enter"],
      ["ctrl++ + ctrl+minus", "ctrl++ + ctrl+-"],
      ["Page_Down PageUp ArrowLeft esc alt+F4", "page_down page_up left escape alt+f4"],
      ["mod+e\u0301 ctrl+_", "primary+é ctrl+_"],
    ],
    "reads the keys %j",
    function* (keys, parsed) {
      const app = yield* launch()
      yield* act({ do: "key", ...editor, keys })
      expect(yield* app.received).toEqual([{ do: "key", on: "main", text: "", keys: parsed }])
    },
  )

  each(
    [
      [{ do: "clik" }, /not an action.*nearest are click/],
      [{ do: "key", ...editor, keys: "enter hunter2" }, /^Chord 2 of `keys` names no key.*use `text`/],
      [{ do: "key", ...editor, keys: "hunter2+s" }, /^Chord 1 of `keys` has a modifier that is none of/],
      [{ do: "key", ...editor, keys: "ctrl + s" }, /has a modifier and no key/],
      [{ do: "key", ...editor, text: "" }, /needs `text` to type, `keys` to press/],
      [{ do: "key", ...editor, text: "hunter2\u001b" }, /control character/],
      [{ do: "click", ...editor, x: 3 }, /`x` and `y` go together/],
      [inEditor("click", aButton("OK"), { x: 1, y: 1 }), /not both/],
      [inEditor("click", aButton("OK"), { clicks: 3 }), /`clicks` must be 1 or 2/],
      [inEditor("scroll", aButton("OK"), { pages: 2 }), /`pages` needs a `direction`/],
      [inEditor("select", aButton("OK"), { keys: "a" }), /select does not use `keys`/],
      [{ do: "open" }, /needs `app`, `file`, or both/],
      [{ do: "open", command: ["editor"] }, /`command` is never taken over MCP/],
      [inEditor("click", aButton("OK"), { expect: { until: "text_contains" } }), /^`expect`: `text` is missing/],
    ],
    "%j is refused before anything is sent",
    function* (request, why) {
      const app = yield* launch(button("OK"))
      const { message, reason } = yield* Effect.flip(act(request))
      expect([reason, message, yield* app.received]).toEqual(["invalid_request", expect.stringMatching(why), []])
      expect(message).not.toContain("hunter2")
    },
  )
})

describe("just before acting", () => {
  const whileQueued = (change) => backend(() => ({ turn: Effect.zipRight(Effect.sleep(500), change) }))

  each(
    [
      ["relabelled", (app) => app.set("Cancel", { title: "Delete" }), /button "Cancel" is now button "Delete"/],
      ["disabled", (app) => app.set("Cancel", { enabled: false }), /is disabled/],
      ["removed", (app) => app.remove("Cancel"), /has gone/],
      ["covered", (app) => app.open({ title: "Sure?", dialogOf: "main" }), /behind the modal dialog "Sure\?"/],
      ["frozen", (app) => app.setFrozen(true), /could not be checked/],
    ],
    "an element that was %s meanwhile is refused",
    function* (_, change, why) {
      const app = yield* launch(button("Cancel"))
      expect(yield* refusal(inEditor("click", aButton("Cancel"))).pipe(whileQueued(change(app)))).toMatch(why)
      expect(yield* app.received).toEqual([])
    },
  )

  it.effect(
    "a new label is refused if the matcher named none, and taken if the matcher allows it",
    scripted(function* () {
      const app = yield* launch(button("Resend (5)"))
      const click = (element) => inEditor("click", element)
      const relabel = (title) => whileQueued(app.set("Resend (5)", { title }))
      const { element } = yield* act(click({ role: "button", title_contains: "Resend" })).pipe(relabel("Resend (4)"))
      expect(element.title).toBe("Resend (4)")
      expect(yield* refusal(click({ role: "button", any: true })).pipe(relabel("Delete"))).toMatch(/is now/)
      expect(yield* app.presses).toHaveLength(1)
    }),
  )

  it.effect(
    "a backend that lets time pass can check again",
    scripted(function* () {
      const app = yield* launch(button("Cancel"))
      const slow = instead("Click", (action, sending, real) =>
        Effect.all([app.set("Cancel", { title: "Delete" }), sending.recheck, real.perform(action, sending)]),
      )
      expect([yield* refusal(inEditor("click", aButton("Cancel"))).pipe(slow), yield* app.presses]).toEqual([
        expect.stringMatching(/^Nothing was done.*is now button "Delete"/),
        [],
      ])
    }),
  )
})

describe("actions side by side", () => {
  it.effect(
    "take turns, so that no row is activated while another is selected",
    scripted(function* () {
      const app = yield* launch({ role: "table", children: [row("a.txt"), row("c.txt")] })
      const slow = backend((real) => ({ perform: (...args) => Effect.delay(real.perform(...args), 50) }))
      const clicks = ["a.txt", "c.txt"].map((title) =>
        call("desktop_click", { ...editor, element: { role: "row", title } }),
      )
      yield* finish(slow(Effect.all(clicks, { concurrency: 2 })))
      const order = (yield* app.received).map((action) => `${action.do} ${action.on}`)
      expect(order.join()).toMatch(/^select (\S+),click \1,select (\S+),click \2$/)
    }),
  )

  it.effect(
    "give up as busy when another process keeps the turn, and leave it free",
    scripted(function* () {
      const app = yield* launch(button("OK"))
      const click = act(inEditor("click", aButton("OK")))
      const error = yield* Effect.flip(click).pipe(backend(() => ({ turn: Effect.never })))
      expect([error.reason, yield* app.presses]).toEqual(["busy", []])
      expect((yield* click).confirmed).toBe(true)
    }),
  )
})

describe("several matches", () => {
  const soon = { timeout_ms: 0 }

  it.effect(
    "are listed, with what tells them apart",
    scripted(function* () {
      const remove = { role: "button", title: "Delete" }
      yield* launch(
        { role: "group", title: "Inbox", children: [remove] },
        { role: "list_item", children: [label("name", "Ada"), remove] },
      )
      expect(yield* refusal(inEditor("click", remove, soon))).toContain(
        '2 match: (1) button "Delete" in group "Inbox", (2) button "Delete" in the list_item with static_text "Ada".',
      )
    }),
  )

  it.effect(
    "are one widget if they are nested and share a name, unless they are rows of a tree",
    scripted(function* () {
      const nested = (role, title) => ({ id: "outer", role, title, children: [{ id: `inner ${title}`, role, title }] })
      const app = yield* launch(nested("toggle_button", "Menu"), nested("tree_item", "src"))
      yield* act(inEditor("click", { role: "toggle_button", title: "Menu" }, soon))
      expect(yield* refusal(inEditor("click", { role: "tree_item", title: "src" }, soon))).toContain("2 match")
      expect(yield* app.presses).toEqual(["inner Menu"])
    }),
  )
})

it.effect(
  "a matcher with no role takes the control, and not the text that names it",
  scripted(function* () {
    const app = yield* launch(
      label("caption", "Name"),
      field("Name"),
      button("OK", { children: [label("face", "OK")] }),
    )
    yield* act(inEditor("type", { title: "Name" }, { text: "Ada" }))
    yield* act(inEditor("click", { title: "OK" }))
    expect((yield* app.received).map(({ on }) => on)).toEqual(["Name", "OK"])
  }),
)

describe("a click", () => {
  it.effect(
    "activates no row that could not be selected",
    scripted(function* () {
      const app = yield* launch({ role: "table", children: [row("a.txt", { selected: true }), row("c.txt")] })
      const click = refusal(inEditor("click", { role: "row", title: "c.txt" }))
      expect(yield* click.pipe(instead("Select", () => Effect.succeed({})))).toMatch(
        /was not activated.*selected first/,
      )
      expect(yield* app.presses).toEqual([])
    }),
  )

  it.effect(
    "on a check box is confirmed by its state, and by nothing that the backend says",
    scripted(function* () {
      const app = yield* launch({ id: "agree", role: "check_box", title: "Agree" })
      const click = act(inEditor("click", { role: "check_box", title: "Agree" }))
      expect(yield* click.pipe(instead("Click", () => Effect.succeed({})))).toMatchObject({
        confirmed: false,
        note: expect.stringContaining("it is still not checked"),
      })
      const late = instead("Click", () =>
        Effect.as(Effect.forkDaemon(Effect.delay(app.set("agree", { checked: true }), 900)), {
          unconfirmed: "no answer",
        }),
      )
      expect(yield* click.pipe(late)).toMatchObject({
        confirmed: true,
        element: { is_checked: false },
        after: { is_checked: true },
      })
    }),
  )

  it.effect(
    "that the app did not answer succeeds unconfirmed",
    scripted(function* () {
      yield* launch(button("OK"))
      const silent = instead("Click", () => Effect.succeed({ unconfirmed: "the app did not answer" }))
      expect(yield* finish(Act.click({ in: editor, element: aButton("OK") })).pipe(silent)).toMatchObject({
        title: "OK",
        confirmed: false,
        note: "It was sent, but the app did not answer. Look before sending it again.",
      })
    }),
  )

  it.effect(
    "at a point must lie in a window that takes input",
    scripted(function* () {
      const app = yield* launch()
      const at = (x, more = {}) => ({ do: "click", ...editor, x, y: 5, timeout_ms: 0, ...more })
      expect((yield* act(at(0, { button: "Right", clicks: "2" }))).element).toMatchObject({
        role: "window",
        title: "Notes",
      })
      expect(yield* refusal(at(640))).toContain("outside the window, which is 640 by 480")
      yield* app.open({ title: "Sure?", dialogOf: "main" })
      expect(yield* refusal(at(1, { title: "Notes" }))).toContain("behind the modal dialog")
      expect(yield* app.received).toEqual([{ do: "click", on: "main", button: "right", clicks: 2, x: 0, y: 5 }])
    }),
  )
})

describe("a menu that is built on opening", () => {
  const menu = (title, ...children) => ({ id: title, role: "menu", title, popup: "built_on_opening", children })
  const bar = (...children) => ({ role: "menu_bar", children })
  const choose = (title, more = {}) => inEditor("click", { role: "menu_item", title }, more)
  const openMenus = Effect.map(Read.inspect(editor), ({ elements }) => elements.filter((each) => each.is_expanded))
  const menus = bar(
    menu("File", item("Create Folder..."), item("Properties"), item("Paste", { enabled: false })),
    menu("Edit", item("Properties", { id: "other" })),
  )

  it.effect(
    "is opened to click its item",
    scripted(function* () {
      const app = yield* launch(menus)
      yield* act(choose("Create Folder..."))
      yield* act(choose("Properties", { scope: { role: "menu", title: "Edit" } }))
      expect([yield* app.presses, yield* openMenus]).toEqual([["Create Folder...", "other"], []])
    }),
  )

  each(
    [
      ["Properties", /2 match, in menu "File", menu "Edit"/],
      ["Paste", /in menu "File" is disabled/],
      ["Print", /after 10.0 s.*Nor was it in menu "File", menu "Edit"/],
    ],
    "is closed again when %j is refused",
    function* (title, why) {
      const app = yield* launch(menus)
      expect([yield* refusal(choose(title)), yield* app.presses, yield* openMenus]).toEqual([
        expect.stringMatching(why),
        [],
        [],
      ])
    },
  )

  it.effect(
    "is left alone while another menu is open, or on its way",
    scripted(function* () {
      const app = yield* launch(menus)
      const forbidden = instead("ShowMenu", () => Effect.die("a menu was opened"))
      yield* later(600, app.add("main", { role: "menu", children: [item("Rename")] }))
      yield* act(choose("Rename")).pipe(forbidden)
      expect(yield* refusal(choose("Create Folder...")).pipe(forbidden)).toContain("shows no menu_item")
    }),
  )
})

describe("typed text", () => {
  const shows = (app, value, outcome = {}) => instead("Type", () => Effect.as(app.set("Entry", { value }), outcome))
  const type = (text) => inEditor("type", aField("Entry"), { text })

  each(
    [
      ["one line\n", "one line", true],
      ["5550109999", "(555) 010-9999", true],
      ["a😀b", "•••", true],
      ["1500", "15.00", false],
      ["1500", "-1500", false],
      ["abc", "ABC", false],
    ],
    "%j that reads back as %j succeeds, with confirmed %j",
    function* (text, value, confirmed) {
      const app = yield* launch(field("Entry"))
      const result = yield* act(type(text)).pipe(shows(app, value))
      expect(result).toMatchObject({ confirmed, after: { value } })
      if (!confirmed) expect(result.note).toContain(`now holds "${value}"`)
    },
  )

  each(
    [
      ["José", "Josü", /now holds "Josü"/],
      ["ten", "", /is now empty/],
      ["hunter2", "•••", /another number of characters/],
    ],
    "%j that reads back as %j fails",
    function* (text, value, why) {
      const app = yield* launch(field("Entry"))
      expect(yield* refusal(type(text)).pipe(shows(app, value))).toMatch(why)
    },
  )

  each(
    [
      ["50", "50% of View Width", true],
      ["1.5", "$ 1.50", true],
      ["5", "-5 px", "failed"],
      ["50", "500 px", "failed"],
      ["1", "1 h 30 min", "failed"],
    ],
    "%j that a spin button shows as %j is confirmed: %j",
    function* (text, value, expected) {
      const app = yield* launch(field("Entry", { role: "spin_button" }))
      const typed = act(inEditor("type", { title: "Entry" }, { text })).pipe(shows(app, value))
      const outcome = yield* Effect.match(typed, { onSuccess: ({ confirmed }) => confirmed, onFailure: () => "failed" })
      expect(outcome).toBe(expected)
    },
  )

  it.effect(
    "is unconfirmed where the field shows it, but the backend knows that the app was not told",
    scripted(function* () {
      const app = yield* launch(field("Entry"))
      const result = yield* act(type("a")).pipe(shows(app, "a", { isVerified: true, unconfirmed: "nobody heard" }))
      expect(result).toMatchObject({ confirmed: false, note: expect.stringContaining("nobody heard") })
    }),
  )

  it.effect(
    "is waited for as long as it keeps arriving",
    scripted(function* () {
      const app = yield* launch(field("Entry"))
      const parts = Effect.forEach(["a", "ab", "abc", "abcd"], (value) =>
        Effect.delay(app.set("Entry", { value }), 1500),
      )
      const slow = instead("Type", () => Effect.as(Effect.forkDaemon(parts), {}))
      expect((yield* act(type("abcd")).pipe(slow)).confirmed).toBe(true)
    }),
  )

  it.effect(
    "is unconfirmed, and not failed, where the field can't be read back",
    scripted(function* () {
      const app = yield* launch(field("Entry"))
      const result = yield* act(type("a")).pipe(instead("Type", () => Effect.as(app.setFrozen(true), {})))
      expect(result).toMatchObject({ confirmed: false, note: expect.stringContaining("not responding") })
    }),
  )

  it.effect(
    "that fails halfway says what the field holds",
    scripted(function* () {
      const app = yield* launch(field("Entry"))
      const lost = new DesktopError({ reason: "action_failed", message: "The focus moved." })
      const halfway = instead("Type", () => Effect.zipRight(app.set("Entry", { value: "Hel" }), lost))
      expect(yield* refusal(type("Hello")).pipe(halfway)).toBe('The focus moved. The field now holds "Hel".')
    }),
  )

  it.effect(
    "in a password field is confirmed by its length alone, and is never repeated",
    scripted(function* () {
      yield* launch(field("Entry", { role: "password_field" }))
      const leaky = withTrees((tree) => ({ ...tree, root: tree.root && { ...tree.root, value: "hunter2" } }))
      const reporting = (outcome) => instead("Type", () => Effect.succeed(outcome))
      const results = [
        yield* act(type("hunter2")).pipe(leaky),
        yield* act(type("hunter2")).pipe(reporting({})),
        yield* refusal(type("hunter2")).pipe(reporting({ hiddenLength: 4 }), leaky),
      ]
      expect(results).toMatchObject([
        { confirmed: true },
        { confirmed: false },
        expect.stringContaining("fewer characters"),
      ])
      expect(JSON.stringify(results)).not.toContain("hunter2")
    }),
  )
})

describe("text sent as keys", () => {
  const losingSome = instead("Key", (action, sending, real) =>
    real.perform({ ...action, text: action.text.slice(3) }, sending),
  )

  each(
    [
      ["a field", field("Name"), { text: "Lovelace" }, false],
      ["a field, before Enter", field("Name"), { text: "Lovelace", keys: "enter" }, true],
      ["a field, with a line break", field("Name"), { text: "Lovelace\n" }, true],
      ["a password field", field("Name", { role: "password_field" }), { text: "Lovelace" }, true],
      ["a list", { role: "list", title: "Name" }, { text: "Lovelace" }, true],
    ],
    "is read back only where it should stay: %s",
    function* (_, element, keys, isConfirmed) {
      yield* launch(element)
      const { confirmed, note = "" } = yield* losingSome(act(inEditor("key", { title: "Name" }, keys)))
      expect([confirmed, note.includes("does not hold the text")]).toEqual([isConfirmed, !isConfirmed])
    },
  )

  it.effect(
    "is unconfirmed if the app hangs before the field is read back",
    scripted(function* () {
      const app = yield* launch(field("Name"))
      const hanging = instead("Key", (action, sending, real) =>
        Effect.tap(real.perform(action, sending), app.setFrozen(true)),
      )
      const result = yield* hanging(act(inEditor("key", aField("Name"), { text: "Lovelace" })))
      expect(result).toMatchObject({ confirmed: false, note: expect.stringContaining("could not be read back") })
    }),
  )

  it.effect(
    "is confirmed by a field that holds it beside its older text",
    scripted(function* () {
      yield* launch(field("Name", { value: "Ada " }))
      const result = yield* act(inEditor("key", aField("Name"), { text: "Lovelace" }))
      expect(result).toMatchObject({ confirmed: true, after: { value: "Ada Lovelace" } })
    }),
  )
})

describe("the other verbs", () => {
  it.effect(
    "reach the app as they were asked for",
    scripted(function* () {
      const app = yield* launch(field("Name"), button("Off", { enabled: false }), {
        id: "size",
        role: "combo_box",
        popup: "listed",
        children: [{ id: "large", role: "list_item", title: "Large" }],
      })
      const choice = (element) => ({ in: editor, element })
      const [name] = yield* wait(Until.elementAppears(editor, aField("Name")))
      const results = yield* finish(
        Effect.all([
          Act.focus(name),
          Act.key(editor, { text: "Ada\r\n", keys: "ctrl+s" }),
          Act.select(choice({ role: "list_item", title: "Large" })),
          Act.hover(choice(aButton("Off"))),
          Act.scroll(choice(aButton("Off"))),
          Act.scroll(name, { direction: "down", pages: 0.5 }),
        ]),
      )
      expect(results.map(({ confirmed }) => confirmed)).not.toContain(false)
      expect(results[0].after).toMatchObject({ is_focused: true })
      expect(yield* app.received).toEqual([
        { do: "focus", on: "Name" },
        { do: "key", on: "main", text: "Ada\n", keys: "ctrl+s" },
        { do: "select", on: "large" },
        { do: "hover", on: "Off" },
        { do: "scroll", on: "Off" },
        { do: "scroll", on: "Name", direction: "down", pages: 0.5 },
      ])
      expect((yield* Read.text(name)).text).toBe("Ada\n")
    }),
  )

  it.effect(
    "focus is unconfirmed while another window stays in front",
    scripted(function* () {
      yield* launch()
      yield* (yield* TestDesktop).launch({ name: "other", windows: [{ title: "Other" }] })
      const focus = act({ do: "focus", ...editor })
      expect((yield* focus.pipe(instead("Focus", () => Effect.succeed({})))).confirmed).toBe(false)
      expect((yield* focus).confirmed).toBe(true)
    }),
  )

  it.effect(
    "close guesses no window, and says when the app asks a question instead",
    scripted(function* () {
      const app = yield* launch()
      const onAction = () => Effect.delay(app.open({ id: "ask", title: "Save changes?", dialogOf: "draft" }), 200)
      yield* app.open({ id: "draft", title: "Draft", staysOpen: true, onAction })
      expect(yield* refusal({ do: "close", ...editor })).toMatch(/has the windows \d+ \("Draft"\), \d+ \("Notes"\)/)
      expect(yield* act({ do: "close", ...editor, title: "Notes" })).toMatchObject({ confirmed: true })
      expect(yield* act({ do: "close", ...editor, expect: { until: "dialog_appears" } })).toMatchObject({
        confirmed: false,
        note: expect.stringContaining('still open, and the app has opened the dialog "Save changes?"'),
        expect: { status: "matched" },
      })
    }),
  )

  it.effect(
    "quit guesses no process, and is confirmed only by its end",
    scripted(function* () {
      const [first, second] = [yield* launch(), yield* launch()]
      yield* second.open({ title: "Draft", staysOpen: true })
      expect(yield* refusal({ do: "quit", ...editor })).toContain(`${second.pid}, ${first.pid} all go by that name`)
      expect(yield* finish(Act.quit(first))).toMatchObject({ confirmed: true, app: { pid: first.pid } })
      expect(yield* finish(Act.quit(editor))).toMatchObject({
        confirmed: false,
        note: expect.stringContaining("still running"),
      })
    }),
  )
})

it.effect(
  "`changes` lists what an action brought about, once the window has settled, under ids that can be acted on",
  scripted(function* () {
    const app = yield* launch(label("status", "Idle"))
    const work = Effect.all([
      app.set("status", { title: "Working" }),
      Effect.delay(app.add("main", button("Undo")), 200),
    ])
    yield* app.add("main", button("Go", { onPress: work }))
    // Its module loads on first use, which takes real time while the test clock runs on.
    yield* Effect.promise(() => import("../src/read/Since.js"))
    const { changes } = yield* finish(Act.click({ in: editor, element: aButton("Go") }, { changes: true }))
    expect(changes.state.split("\n").sort()).toEqual([
      expect.stringMatching(/^\+.*"Undo"/),
      expect.stringMatching(/Working/),
    ])
    yield* finish(Act.click({ snapshot: changes.snapshot_id, element_id: changes.added[0] }))
    expect(yield* app.presses).toEqual(["Go", "Undo"])
    expect((yield* act({ do: "quit", ...editor, changes: true })).changes.removed).not.toEqual([])
  }),
)

describe("open", () => {
  const install = (windows = [{ id: "new", title: "Untitled" }]) =>
    Effect.flatMap(TestDesktop, (desktop) => desktop.install({ name: "editor", opens: [".txt"], windows }))

  it.effect(
    "points `expect` at the app that it started, and not at a namesake",
    scripted(function* () {
      yield* launch(label("old", "Ready"))
      const app = yield* install([])
      yield* later(3000, app.open({ id: "new", title: "notes.txt" }))
      yield* later(4000, app.add("new", label("status", "Ready")))
      expect(
        yield* act({ do: "open", file: "notes.txt", expect: { until: "text_contains", text: "Ready" } }),
      ).toMatchObject({
        confirmed: true,
        target: { pid: app.pid },
        window: { window_title: "notes.txt" },
        expect: { status: "matched", elapsed_ms: 1000 },
      })
    }),
  )

  it.effect(
    "gives the new window's state as its changes",
    scripted(function* () {
      yield* install()
      expect((yield* finish(Act.open({ ...editor, changes: true }))).changes.state).toContain('window "Untitled"')
    }),
  )

  it.effect(
    "follows a launcher that hands over to the running app",
    scripted(function* () {
      const app = yield* install()
      yield* finish(Act.open({ command: ["editor", "--new"] }))
      const opening = finish(Act.open({ app: "editor", file: "a.txt" }))
      expect(yield* opening).toMatchObject({
        confirmed: false,
        target: { pid: app.pid },
        note: expect.stringContaining("running already"),
      })
      yield* later(500, app.set("new", { title: "a.txt" }))
      expect(yield* opening).toMatchObject({ confirmed: true, window: { window_title: "a.txt" } })
      yield* later(500, app.open({ title: "Second" }))
      const second = yield* opening
      expect(second.target).toEqual(second.window?.target)
      expect(second.window?.window_title).toBe("Second")
    }),
  )

  it.effect(
    "is unconfirmed if no window shows, and takes no other app's for it",
    scripted(function* () {
      yield* install([])
      yield* later(500, (yield* TestDesktop).launch({ name: "updater", windows: [{ title: "Updates" }] }))
      expect(yield* act({ do: "open", ...editor })).toEqual({
        target: editor,
        confirmed: false,
        note: expect.stringContaining('has shown no window, though "updater" started meanwhile'),
      })
    }),
  )
})
