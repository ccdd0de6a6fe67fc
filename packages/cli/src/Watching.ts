/** `deskwait watch`: prints changes as they happen, until it is stopped or nobody reads them. */
import type { Desktop, DesktopError } from "deskwait/port"
import { type Match, watchChanges, watchMatches } from "deskwait/tools"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { type Invocation, request } from "./Invocation.js"
import * as Render from "./Render.js"
import * as Terminal from "./Terminal.js"

/** What is printed for one element of a watch. Remarks go to stderr, so that a pipe gets only the changes. */
interface News {
  readonly value: object
  readonly lines: ReadonlyArray<string>
  readonly remarks: ReadonlyArray<string>
}

/**
 * A watch's first element lists everything that is there, so a person is shown only the count. A remark about gaps is
 * not repeated while their reasons stay the same.
 */
const ofChanges = (args: object) =>
  Stream.mapAccum(watchChanges(args), undefined as string | undefined, (said, changes): [string, News] => {
    const isFirst = said === undefined
    const kinds = changes.gaps.map(({ reason }) => reason).join() || (changes.note ?? "")
    const isGapClosed = changes.gaps.length === 0 && changes.note === undefined && Render.changes(changes).length === 0
    const remarks = [
      ...(isFirst && changes.added.length > 0 ? [`Watching ${changes.added.length} elements.`] : []),
      ...(kinds === said ? [] : Render.remarks(changes)),
      ...(!isFirst && isGapClosed ? ["All of it can be seen again."] : []),
    ]
    return [kinds, { value: changes, lines: isFirst ? [] : Render.changes(changes), remarks }]
  })

const ofMatches = (args: object) =>
  Stream.map(watchMatches(args), (match: Match): News => {
    const lines = Render.found(match)
    return { value: match, lines: [lines.join(", ") || "none"], remarks: [] }
  })

const timeOfDay = (at: Date) => `${at.toTimeString().slice(0, 8)}.${String(at.getMilliseconds()).padStart(3, "0")}`

const tell = (isJson: boolean, { lines, remarks, value }: News) => {
  const at = new Date()
  if (isJson) return Terminal.print([Terminal.json({ at: at.toISOString(), ...value })])
  const stamp = Terminal.paint("dim", timeOfDay(at))
  return Effect.zipRight(Terminal.print(lines.map((line) => `${stamp} ${line}`)), Terminal.printError(remarks))
}

export const run = (invocation: Invocation): Effect.Effect<0, DesktopError, Desktop> => {
  const { given, operand: until } = invocation
  const news = until === undefined ? ofChanges(request(invocation)) : ofMatches({ until, ...request(invocation) })
  // The next look waits until the last one's lines are written, so nothing queues up behind a slow reader.
  const printing = Stream.runForEachWhile(news, (each) =>
    Effect.map(tell(given.json === "true", each), () => Terminal.hasReader()),
  )
  return Effect.as(given.for === undefined ? printing : Effect.timeoutOption(printing, Number(given.for)), 0)
}
