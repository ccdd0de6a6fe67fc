/** All that the page says of one step. */
import { type Evidence, type NearMiss, quote } from "deskwait/tools"
import * as Predicate from "effect/Predicate"
import * as Render from "../Render.js"
import { duration } from "../Terminal.js"
import type { Gallery, Mark } from "./Figures.js"
import { type Content, html } from "./Html.js"
import type { Entry, LookRun, Request } from "./Recording.js"
import * as Verdicts from "./Verdicts.js"

export const toneOfLook: Readonly<Record<LookRun["verdict"], Verdicts.Tone>> = {
  Holds: "good",
  DoesNotHold: "bad",
  Unknown: "unsure",
  TooEarly: "quiet",
}

const section = (title: string, items: ReadonlyArray<Content>) =>
  items.length > 0 && html`<h3>${title}</h3><ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`

const written = (value: unknown): string => {
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`
  if (!Predicate.isRecord(value))
    return typeof value === "string" && !/^\w+$/.test(value) ? quote(value, 500) : String(value)
  return `{ ${linesOf(value).join(", ")} }`
}

const linesOf = (request: Request) =>
  Object.entries(request).flatMap(([key, value]) => (value === undefined ? [] : [`${key}: ${written(value)}`]))

const requestOf = ({ do: verb, until, ...rest }: Request) =>
  html`<pre>${linesOf({ do: verb, until, ...rest }).join("\n")}</pre>`

const nearMissesOf = ({ lastLook }: Entry) => lastLook?.nearMisses ?? []

const isNear = (title: string | null, role: string) => (miss: NearMiss) =>
  miss.title !== "" && miss.title === title && (miss.role ?? role) === role

const marksIn = (entry: Entry, { elements, window }: Evidence.OfWindow): ReadonlyArray<Mark> => {
  const { element, match } = entry.result ?? {}
  const found = [...(element ? [element] : []), ...(match?.matches ?? [])].filter(
    ({ target }) => target.window === window.window_id,
  )
  const near = elements.filter(({ role, title }) => nearMissesOf(entry).some(isNear(title, role)))
  const marked = (tone: Verdicts.Tone) => (each: { readonly bounds: Mark["bounds"] | null }) =>
    each.bounds ? [{ bounds: each.bounds, tone }] : []
  return [...found.flatMap(marked("good")), ...near.flatMap(marked("unsure"))]
}

const stateOf = (entry: Entry, { gaps, state }: Evidence.OfWindow) => {
  const titles = nearMissesOf(entry).flatMap(({ title }) => (title === "" ? [] : [quote(title)]))
  const lines = state
    .split("\n")
    .map((line) => [titles.some((title) => line.includes(title)) ? html`<mark>${line}</mark>` : line, "\n"])
  return html`<details open><summary>State</summary>${gaps.map(({ detail }) => html`<p class="aside">Not read: ${detail}.</p>`)}<pre class="state">${lines}</pre></details>`
}

const windowsOf = (entry: Entry, gallery: Gallery) => {
  const { note, windows = [] } = entry.evidence ?? {}
  const figures = windows.map((each, index) => {
    const figure = gallery.figure(each, marksIn(entry, each))
    const aside = [each.picture.note, figure && !each.picture.image && "This is a sketch of its elements."]
      .filter(Boolean)
      .join(" ")
    return html`<figure>
      <figcaption><h3>${index === 0 ? "Window at the end" : "Dialog in front of it"}</h3> ${each.window.window_title}</figcaption>
      ${figure}${aside && html`<p class="aside">${aside}</p>`}
    </figure>`
  })
  return [note && html`<p class="aside">${note}</p>`, figures, windows.map((each) => stateOf(entry, each))]
}

const looksOf = ({ beganAt, lookCount, runs }: Entry) => {
  const leftOut = lookCount - runs.reduce((sum, { count }) => sum + count, 0)
  const rows = runs.map(({ at, count, line, verdict }) => {
    const tone = toneOfLook[verdict]
    return html`<tr><td>${duration(at - beganAt)}</td><td>${count} ×</td><td class="sign ${tone}">${Verdicts.signs[tone]}</td><td>${line}</td></tr>`
  })
  const leftOutRow =
    leftOut > 0 && html`<tr><td></td><td>${leftOut} ×</td><td></td><td>other things, left out here</td></tr>`
  return rows.length > 0 && html`<h3>Looks</h3><table>${rows[0]}${leftOutRow}${rows.slice(1)}</table>`
}

export const render = (entry: Entry, summary: Verdicts.Summary, facts: ReadonlyArray<string>, gallery: Gallery) => {
  const { awaited, lastLook, requests, result } = entry
  const gaps = result?.gaps.length ? result.gaps : (lastLook?.gaps ?? [])
  return html`<header class="${summary.tone}">
      <h2>${entry.label}. ${Verdicts.nameOf(entry)}</h2>
      <span class="badge">${summary.word}</span>
      <span class="aside">${facts.filter(Boolean).join(" · ")}</span>
    </header>
    <div class="columns">
      <div>
        ${summary.why && html`<p class="why ${summary.tone}">${summary.why}</p>`}
        ${section(
          "Near misses",
          nearMissesOf(entry).map(({ role, title, why }) => html`<mark>${role} ${quote(title)}</mark> ${why}`),
        )}
        ${section(
          "Could not see",
          gaps.map(({ detail, reason }) => html`<code>${reason}</code> ${detail}`),
        )}
        ${section("Found", result === undefined ? [] : Render.findings(result))}
        ${section("Waited until", [...new Set(awaited)])}
        ${looksOf(entry)}
        ${requests.length > 0 && html`<h3>Request</h3>${requests.map(requestOf)}`}
      </div>
      <div>${windowsOf(entry, gallery)}</div>
    </div>`
}
