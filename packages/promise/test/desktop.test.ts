import { getEventListeners } from "node:events"
import { setTimeout as sleep } from "node:timers/promises"
import { Schemas } from "deskwait"
import { Condition, connect, DesktopError, Until, WaitTimeout } from "deskwait/promise"
import * as Schema from "effect/Schema"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import { z } from "zod"
import { editor, openEditor, rejection, saveButton, statusLabel } from "./support.js"

const neverShown = { until: "text_contains", ...editor, text: "Never", timeout_ms: 45_000 } as const

describe("the tools", () => {
  const calls = {
    desktop_wait: ["wait", { until: "text_contains", ...editor, text: "Ready" }, { status: "matched" }],
    desktop_apps: ["apps", undefined, { apps: [{ name: "editor" }] }],
    desktop_windows: ["windows", undefined, { windows: [{ window_title: "Notes" }] }],
    desktop_dialog: ["dialog", editor, { dialogs: [], gaps: [] }],
    desktop_read: ["read", editor, { text: expect.stringContaining("Ready") }],
    desktop_inspect: ["inspect", editor, { image: expect.any(Uint8Array) }],
    get_app_state: ["getAppState", editor, { state: expect.stringContaining('button "Save"') }],
    desktop_click: ["click", { ...editor, element: saveButton }, { element: { title: "Save" } }],
    desktop_type: [
      "type",
      { ...editor, element: { role: "text_field", any: true }, text: "Ada" },
      { element: { value: "Ada" } },
    ],
    desktop_act: ["act", { do: "key", ...editor, keys: "ctrl+s" }, { confirmed: true }],
    desktop_workflow: ["workflow", { steps: [{ until: "app_running", ...editor }] }, { status: "matched" }],
  }

  it.each(Object.keys(Schemas))("%s is a method, whose request and result fit its Schemas", async (name) => {
    const [method, request, expected] = calls[name]
    const answer = await (await openEditor()).desktop[method](request)
    expect(answer).toMatchObject(expected)
    const { image: _, ...result } = answer
    const strictly = (schema) => Schema.decodeUnknownSync(schema, { onExcessProperty: "error" })
    expect(strictly(Schemas[name].request)(request ?? {})).toEqual(request ?? {})
    expect(strictly(Schemas[name].result)(JSON.parse(JSON.stringify(result)))).toEqual(result)
  })

  it("the Schema of a wait knows which arguments each condition needs", () => {
    const isValid = Schema.is(Schemas.desktop_wait.request)
    const requests = [neverShown, { ...neverShown, text: undefined }, { ...neverShown, app: undefined }]
    expect(requests.map((request) => isValid(request))).toEqual([true, false, false])
  })

  it("a timeout is a result, and a mistake is an error whose stack leads to the call", async () => {
    const { desktop } = await openEditor()
    expect(await desktop.wait({ ...neverShown, timeout_ms: 0 })).toMatchObject({ status: "timed_out", gaps: [] })
    const readNothing = async () => void (await desktop.read({ app: "nothing" }))
    const error = await rejection(readNothing())
    expect(error).toBeInstanceOf(DesktopError)
    expect(error).toMatchObject({
      name: "DesktopError",
      reason: "not_found",
      stack: expect.stringContaining("readNothing"),
    })
  })

  it("the cap on timeouts can be raised", async () => {
    const long = { until: "app_running", ...editor, timeout_ms: 60_000 } as const
    await expect((await openEditor()).desktop.wait(long)).rejects.toThrow("above the cap")
    expect((await (await openEditor({ maxTimeoutMs: 60_000 })).desktop.wait(long)).status).toBe("matched")
  })
})

describe("`after`", () => {
  it("arms a wait, so that only the window which it opens counts", async () => {
    const { app, desktop } = await openEditor()
    const after = () => sleep(20).then(() => app.open({ title: "Second" }))
    const { match } = await desktop.wait({ until: "window_appears", ...editor }, { after })
    expect(match?.windows).toMatchObject([{ window_title: "Second" }])
  })

  it("passes on the very error that it throws", async () => {
    const { desktop } = await openEditor()
    const mine = new RangeError("mine")
    expect(await rejection(desktop.wait(neverShown, { after: () => Promise.reject(mine) }))).toBe(mine)
    const after = () => desktop.read({ app: "nothing" })
    expect(await rejection(desktop.until(Until.appQuit(editor), { after }))).toBeInstanceOf(DesktopError)
  })
})

describe("a signal", () => {
  it("that is already aborted stops an action from being sent", async () => {
    const { app, desktop } = await openEditor()
    const click = desktop.click({ ...editor, element: saveButton }, { signal: AbortSignal.abort("too late") })
    expect([await rejection(click), await app.presses()]).toEqual(["too late", []])
  })

  it("ends one wait and no other, and reaches what the wait had started", async () => {
    const { app, desktop } = await openEditor()
    const other = desktop.until(Until.textContains(editor, "Saved"))
    const controller = new AbortController()
    const after = vi.fn((_) => sleep(10).then(() => new Promise(() => controller.abort("enough"))))
    expect(await rejection(desktop.wait(neverShown, { signal: controller.signal, after }))).toBe("enough")
    expect(after.mock.lastCall?.[0].aborted).toBe(true)
    await app.set("status", { title: "Saved" })
    expect(await other).toContain("Saved")
  })

  it("that outlives many calls collects no listeners", async () => {
    const { desktop } = await openEditor()
    const { signal } = new AbortController()
    await Promise.allSettled([desktop.apps({}, { signal }), desktop.read({}, { signal })])
    for await (const _ of desktop.watch(editor, { signal })) break
    expect(getEventListeners(signal, "abort")).toEqual([])
  })
})

it("closing rejects the calls that are running or come later, and ends the watches", async () => {
  const { desktop } = await openEditor()
  const watch = desktop.watch(editor)
  await watch.next()
  const pending = Promise.all([rejection(desktop.wait(neverShown)), watch.next()])
  await Promise.all([desktop.close(), desktop[Symbol.asyncDispose]()])
  const closed = { name: "DesktopError", reason: "desktop_unavailable", message: expect.stringContaining("was closed") }
  expect(await pending).toMatchObject([closed, { done: true }])
  expect(await rejection(desktop.apps())).toMatchObject(closed)
  expect(await rejection(desktop.watch(editor).next())).toMatchObject(closed)
})

it.each([
  ["Did you mean `timeoutMs`?", (desktop) => desktop.until(Until.appRunning(editor), { timeout: 5 })],
  ["`timeoutMs` must be a whole number", (desktop) => desktop.until(Until.appRunning(editor), { timeoutMs: "5s" })],
  ["`timeout_ms` is not an argument here", (desktop) => desktop.wait(neverShown, { timeout_ms: 5 })],
  ["`after` must be a function", (desktop) => desktop.wait(neverShown, { after: Promise.resolve() })],
  ["`after` is not an argument here", (desktop) => desktop.read(editor, { after: () => {} })],
  ["`signal` must be an AbortSignal", (desktop) => desktop.apps({}, { signal: new AbortController() })],
  ["not a condition", (desktop) => desktop.until(neverShown)],
  ["not a condition", (desktop) => desktop.values(editor).next()],
  ["Name the app", (desktop) => desktop.watch({}).next()],
  ["Did you mean `display`?", () => connect({ DISPLAY: ":1" })],
])("a mistake is refused with: %s", async (message, call) => {
  const error = await rejection(openEditor().then(({ desktop }) => call(desktop)))
  expect(error).toMatchObject({
    name: "DesktopError",
    reason: "invalid_request",
    message: expect.stringContaining(message),
  })
})

it("with no desktop, connecting says so, and logs only when asked to", async () => {
  const stderr = vi.spyOn(process.stderr, "write").mockReturnValue(true)
  onTestFinished(() => stderr.mockRestore())
  expect(await rejection(connect({ env: {} }))).toMatchObject({ reason: "desktop_unavailable" })
  const log = vi.fn()
  await rejection(connect({ env: {}, verbose: true, log }))
  expect(log).toHaveBeenCalledWith({ level: "debug", message: expect.stringContaining("DISPLAY is not set") })
  expect(stderr).not.toHaveBeenCalled()
  await rejection(connect({ env: {}, verbose: true }))
  expect(stderr).toHaveBeenCalledWith(expect.stringMatching(/^deskwait .* debug .*DISPLAY is not set\n$/))
})

describe("`until`", () => {
  const status = Until.text(editor, statusLabel)

  it("gives the value of the branch that wins", async () => {
    const { desktop } = await openEditor()
    const outcome = Condition.any({ saved: status.changed(), asked: Until.dialogAppears(editor) })
    const after = () => desktop.click({ ...editor, element: saveButton })
    expect(await desktop.until(outcome, { after })).toEqual({
      branch: "saved",
      value: { before: "Ready", after: "Saved" },
    })
  })

  it("composes, and keeps the shape of a tuple or record", async () => {
    const { desktop } = await openEditor()
    const length = status.map((text) => text.length).filter((n) => n === 5)
    const both = Condition.all([
      length.stableFor(20),
      Condition.all({ calm: Condition.not(Until.dialogAppears(editor)) }),
    ])
    expect(await desktop.until(both)).toEqual([5, { calm: undefined }])
  })

  it("rejects with WaitTimeout, whose gaps tell 'no' from 'could not tell'", async () => {
    const { app, desktop } = await openEditor()
    const timeout = () => rejection(desktop.until(Until.elementGone(editor, saveButton), { timeoutMs: 0 }))
    expect(await timeout()).toBeInstanceOf(WaitTimeout)
    expect(await timeout()).toMatchObject({ gaps: [], polls: 1, lastObservation: { match_count: 1 } })
    await app.setFrozen(true)
    expect(await timeout()).toMatchObject({
      gaps: [{ reason: "unresponsive" }],
      message: expect.stringMatching(/^Could not tell/),
    })
  })

  it("takes a Standard Schema", async () => {
    const { app, desktop } = await openEditor()
    const count = status.decode(z.coerce.number({ error: "no number" }))
    await expect(desktop.until(count, { timeoutMs: 0 })).rejects.toMatchObject({
      message: expect.stringContaining("not accepted: no number"),
      history: [expect.stringContaining("not accepted")],
    })
    expect(await desktop.until(count, { after: () => app.set("status", { title: "12" }) })).toBe(12)
  })

  it("takes a check of the caller's, in which 0 is a value and an error can be a gap", async () => {
    const { desktop } = await openEditor()
    const once = (check, unknownWhen?) =>
      desktop.until(Condition.make({ description: "mine", check, unknownWhen }), { timeoutMs: 0 })
    expect(await once(async () => 0)).toBe(0)
    for (const no of [undefined, null, false]) expect(await rejection(once(() => no))).toMatchObject({ gaps: [] })
    const denied = new Error("denied")
    const fail = () => Promise.reject(denied)
    expect(await rejection(once(fail))).toBe(denied)
    expect(await rejection(once(fail, ({ message }) => message))).toMatchObject({ gaps: [{ detail: "denied" }] })
  })
})

describe("a watch", () => {
  it("gives changes and values as they happen", async () => {
    const { desktop } = await openEditor()
    const [changes, values] = [desktop.watch(editor), desktop.values(Until.text(editor, statusLabel))]
    const next = async () => [(await changes.next()).value, (await values.next()).value]
    expect(await next()).toMatchObject([{ added: { length: 4 } }, "Ready"])
    await desktop.click({ ...editor, element: saveButton })
    expect(await next()).toMatchObject([{ changed: [{ after: { title: "Saved" } }] }, "Saved"])
  })

  it.each(["return", "abort"])("stops in the middle of a look at `%s`", async (how) => {
    const { desktop } = await openEditor()
    const controller = new AbortController()
    const check = vi.fn((_) => new Promise(() => {}))
    const values = desktop.values(Condition.make({ description: "hung", check }), { signal: controller.signal })
    const pending = values.next().catch((reason) => reason)
    await vi.waitFor(() => expect(check).toHaveBeenCalled(), 30_000)
    if (how === "return") await values.return?.()
    else controller.abort("enough")
    expect(await pending).toEqual(how === "return" ? { done: true } : "enough")
    await vi.waitFor(() => expect(check.mock.lastCall?.[0].aborted).toBe(true), 5_000)
  })
})

it("a script's mistake rejects, and a handler can be replaced or removed", async () => {
  const { app, desktop } = await openEditor()
  await expect(app.remove("nothing")).rejects.toThrow('no window or element with the id "nothing"')
  const onPress = vi.fn()
  for (const change of [{ onPress }, { focused: true }, { onPress: undefined }]) {
    await app.set("save", change)
    await desktop.click({ ...editor, element: saveButton })
  }
  await sleep(10)
  expect([onPress.mock.calls.length, (await app.presses()).length]).toEqual([2, 3])
})

it("a failed assertion can print a desktop, without calling its `inspect`", async () => {
  const { desktop } = await openEditor()
  expect(() => expect(desktop).toBeNull()).toThrow("expected [Desktop] to be null")
})

it("an element that was found, or that a watch lists, is itself read and acted on", async () => {
  const { app, desktop } = await openEditor()
  const row = (id) => ({
    id,
    role: "row" as const,
    title: id,
    children: [{ id: `drop ${id}`, role: "button" as const, title: "Drop" }],
  })
  for (const id of ["tea", "jam"]) await app.add("main", row(id))
  const [, jam] = await desktop.until(Until.elementAppears(editor, { role: "row", any: true }))
  await desktop.at(jam).click({ element: { role: "button", title: "Drop" } })
  const { added } = (await desktop.watch(jam).next()).value
  await desktop.at(added[1]).click()
  expect([added.length, await app.presses()]).toEqual([2, ["drop jam", "drop jam"]])
  expect((await desktop.at(jam).state({ screenshot: false })).state).not.toContain("tea")
  expect((await desktop.at(jam).inspect()).elements).toHaveLength(2)

  const [name] = await desktop.until(Until.elementAppears(editor, { role: "text_field", any: true }))
  await desktop.at(name).type("Ada")
  expect((await desktop.at(name).text()).text).toBe("Ada")
  await expect(desktop.at(app).click()).rejects.toThrow("The target is no element")
})

it("what one call typed is in neither the log nor the history of the next, though the app repeats it", async () => {
  const log = vi.fn()
  const { app, desktop } = await openEditor({ verbose: true, log })
  await desktop.type({ ...editor, element: { role: "text_field", any: true }, text: "hunter2" })
  await app.set("status", { title: "No results for hunter2" })
  const { history } = await rejection(
    desktop.until(Until.textEquals(editor, "Done", { element: statusLabel }), { timeoutMs: 50 }),
  )
  expect(log).toHaveBeenCalledWith({ level: "debug", message: expect.stringContaining("look") })
  expect(history).not.toEqual([])
  expect(JSON.stringify([history, log.mock.calls])).not.toContain("hunter")
})
