/** KWin 6, which tells of its windows only to a script that runs inside it. Any program of the user may load one. */
import { rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { type Connection, unlessRefused } from "../dbus/Connection.js"
import { type Decoder, method } from "../dbus/Message.js"
import * as Types from "../dbus/Types.js"
import { Deadline, silenceMs } from "../io/Deadline.js"
import * as Log from "../io/Log.js"
import type { Session } from "../Session.js"
import type { Compositor, Layout, Told, Toplevel } from "./Compositor.js"
import * as Scripts from "./KwinScripts.js"

const kwin = "org.kde.KWin"
const silent = "KWin did not list its windows"
const runAgainMs = 200
const checkBusMs = 1_000

const scripting = <A>(connection: Connection, member: string, returns: Decoder<A>, ...args: Array<string>) => {
  const call = method("org.kde.kwin.Scripting", member, returns, args.length > 0 ? Types.strings(...args) : undefined)
  return connection.call(kwin, "/Scripting", call)
}

let scriptsLoaded = 0

/** Runs a script until `signal` aborts. Resolves to the script's name once it has sent its first message. */
const run = async (
  session: Session,
  connection: Connection,
  source: (caller: Scripts.Caller) => string,
  onText: (text: string) => void,
  signal: AbortSignal,
) => {
  const name = `deskwait_${process.pid}_${Date.now()}_${++scriptsLoaded}`
  const path = `/${name}`
  const file = `${session.env.XDG_RUNTIME_DIR || tmpdir()}/${name}.js`
  const removeFile = () => {
    process.off("exit", removeFile)
    rmSync(file, { force: true })
  }
  signal.throwIfAborted()
  signal.addEventListener("abort", () => {
    connection.objects.delete(path)
    removeFile()
    scripting(connection, "unloadScript", Types.boolean, name).catch(Log.ignoring("unloading a script from KWin"))
  })
  const spoken = new Promise<true>((resolve) => {
    connection.objects.set(path, ({ body, signature }) => {
      if (signature === "s") onText(body.string())
      resolve(true)
    })
  })
  process.on("exit", removeFile)
  writeFileSync(file, source({ address: connection.name, path, name }), { flag: "wx", mode: 0o600 })

  const number = await scripting(connection, "loadScript", Types.int, file, name)
  const start = method("org.kde.kwin.Script", "run", Types.nothing)
  connection.call(kwin, `/Scripting/Script${number}`, start).catch(Log.ignoring("running a script in KWin"))
  // KWin numbers a new script by how many it has loaded, so after an unload two can share a number, and `run` may reach
  // the wrong one. Until ours sends a message, KWin is therefore asked to start all its scripts.
  for (
    let restMs = runAgainMs;
    !(await Deadline.none(signal).race(spoken, restMs));
    restMs = Math.min(2 * restMs, 60_000)
  ) {
    signal.throwIfAborted()
    await scripting(connection, "start", Types.nothing)
  }
  removeFile()
  return name
}

class Kwin implements Compositor {
  readonly name = "KWin"
  /** The script that reports changes, while one runs. */
  private watcher: string | undefined
  /** The last layout, kept until the watcher reports a change, because each script costs KWin a new JavaScript engine. */
  private kept: Layout | undefined
  private changes = 0
  private latest: Promise<unknown> | undefined
  private next: Promise<Told<Layout>> | undefined
  /** False if the first script failed, as it does in KWin 5, which has other names for things. */
  private isUsable: boolean | undefined

  constructor(private readonly session: Session) {}

  /**
   * Only one layout script runs at a time. Callers that arrive meanwhile share the next run, so that nobody gets a
   * layout from before they asked.
   */
  async layout(deadline: Deadline) {
    if (this.isUsable === false) return {}
    this.next ??= Promise.allSettled([this.latest]).then(() => {
      this.next = undefined
      return this.ask()
    })
    this.latest = this.next
    return (await deadline.race(this.next)) ?? { problem: silent }
  }

  async watch(hint: () => void, signal: AbortSignal) {
    const { connection } = await this.session.sessionBus.get()
    const onText = (text: string) => {
      this.changes++
      this.kept = undefined
      if (text === "changed") hint()
    }
    const name =
      this.isUsable === false ? undefined : await run(this.session, connection, Scripts.changes, onText, signal)
    this.watcher = name
    // A script that runs says for itself that it is listening.
    if (name === undefined) hint()
    const forever = Deadline.none(signal)
    while (connection.isOpen && (await forever.pause(checkBusMs)));
    if (this.watcher === name) this.watcher = undefined
  }

  request(what: "focus" | "close", { key }: Toplevel, deadline: Deadline) {
    return this.runOnce(Scripts.request(what, key), deadline)
  }

  pointer(deadline: Deadline) {
    return this.runOnce(Scripts.pointer, deadline)
  }

  /** Gives the JSON that a script sends. */
  private runOnce(source: (caller: Scripts.Caller) => string, deadline: Deadline) {
    const done = new AbortController()
    return this.session.sessionBus
      .use(deadline, async ({ connection }) => JSON.parse(await this.hear(connection, source, done.signal)))
      .finally(() => done.abort())
  }

  private async hear(connection: Connection, source: (caller: Scripts.Caller) => string, signal: AbortSignal) {
    let text = ""
    const keep = (told: string) => {
      text = told
    }
    await run(this.session, connection, source, keep, signal)
    return text
  }

  private async ask(): Promise<Told<Layout>> {
    const { sessionBus, signal } = this.session
    const done = new AbortController()
    const { problem, value } = await sessionBus
      .use(new Deadline(silenceMs, signal), ({ connection }) => this.read(connection, done.signal))
      .finally(() => done.abort())
    if (problem === undefined) this.isUsable ??= value !== undefined
    if (value !== undefined || this.isUsable === false) return { value }
    return { problem: sessionBus.isOpen ? silent : (problem ?? silent) }
  }

  private async read(connection: Connection, signal: AbortSignal) {
    const { changes, watcher } = this
    // KWin answers this call only after it has sent the watcher's pending messages, each of which clears `kept`. So a
    // layout that is still kept after the answer is current.
    const isWatched = watcher && this.kept && (await scripting(connection, "isScriptLoaded", Types.boolean, watcher))
    if (isWatched && this.kept) return this.kept
    const text = await this.hear(connection, Scripts.layout, signal)
    const layout: Layout | undefined = JSON.parse(text) ?? undefined
    this.kept = watcher !== undefined && changes === this.changes ? layout : undefined
    return layout
  }
}

/** Undefined if KWin is not running, and where a sandbox keeps us from its scripting. */
export const find = (session: Session, connection: Connection): Promise<Compositor | undefined> =>
  scripting(connection, "isScriptLoaded", Types.boolean, "deskwait").then(
    () => new Kwin(session),
    unlessRefused(undefined),
  )
