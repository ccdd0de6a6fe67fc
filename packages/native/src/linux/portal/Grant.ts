/** `doctor --grant`: the one place where deskwait asks the user for consent. */
import type { Check } from "../../Diagnosis.js"
import { type Connection, Refused } from "../dbus/Connection.js"
import type { Deadline } from "../io/Deadline.js"
import * as Faults from "../io/Faults.js"
import type { Session } from "../Session.js"
import * as Screenshots from "../wayland/Screenshots.js"
import * as RemoteDesktop from "./RemoteDesktop.js"
import * as Screenshot from "./Screenshot.js"

type Outcome = Omit<Check, "name">

/** How long the user has to answer each prompt. */
const answerWithinMs = 120_000

const screenshots = async (connection: Connection): Promise<Outcome> => {
  const picture = await Screenshot.take(connection)
  const consent = await Screenshot.consent(connection)
  if (picture && consent === "given") return { ok: true, detail: "granted, and one was taken and thrown away" }
  if (consent === "denied") return { ok: false, detail: Screenshots.withoutConsent(consent) }
  const detail = picture
    ? "this desktop's portal does not remember consent, so waits will take none"
    : "the desktop's portal gave no picture"
  return { ok: false, detail }
}

const input = async (connection: Connection, session: Session): Promise<Outcome> => {
  const started = await RemoteDesktop.start(connection, session.env)
  if (started.outcome !== "granted")
    return { ok: false, detail: started.outcome === "declined" ? "you declined" : "the desktop's portal failed" }
  return started.isRemembered
    ? { ok: true, detail: "granted" }
    : { ok: false, detail: "granted only this once; run it again, and let the prompt remember your answer" }
}

/** Each request has a connection of its own, and closing that takes away a prompt that is still open. */
const ask = async (session: Session, deadline: Deadline, name: string, request: typeof input): Promise<Check> => {
  const done = new AbortController()
  const asking = session.connectSessionBus(done.signal).then((connection) => request(connection, session))
  const outcome = await deadline
    .race(asking, answerWithinMs)
    .catch((error) => ({
      ok: false,
      detail:
        error instanceof Refused ? `this desktop has no portal for it (${error.message})` : Faults.messageOf(error),
    }))
    .finally(() => done.abort())
  return { name, ...(outcome ?? { ok: false, detail: "the prompt was not answered in time" }) }
}

export const grant = async (session: Session, deadline: Deadline): Promise<ReadonlyArray<Check>> => {
  await session.locate(deadline)
  const x = await session.x.use(deadline, async (server) => server)
  if (!session.hasWayland(x.value))
    return [{ name: "screenshots and input", ok: true, detail: "X11 asks for no consent" }]
  // grim works on compositors of the wlroots kind, and their portal offers no input to consent to.
  if (await Screenshots.hasGrim(session, deadline))
    return [{ name: "screenshots", ok: true, detail: "grim takes them, and needs no consent" }]
  return [await ask(session, deadline, "screenshots", screenshots), await ask(session, deadline, "input", input)]
}
