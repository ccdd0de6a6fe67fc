/**
 * The trace as one HTML page. It has no script, so it works where a CI server forbids them: the steps are radio buttons,
 * and the style shows the panel of the one that is checked.
 */
import { duration } from "../Terminal.js"
import * as Figures from "./Figures.js"
import { html } from "./Html.js"
import * as Panel from "./Panel.js"
import type { Printed } from "./Printed.js"
import type { Entry } from "./Recording.js"
import { style } from "./Style.js"
import * as Verdicts from "./Verdicts.js"

export interface Trace {
  readonly title: string
  readonly version: string
  readonly date: Date
  readonly elapsedMs: number
  readonly ending: Verdicts.Ending
  readonly entries: ReadonlyArray<Entry>
  readonly printed: ReadonlyArray<Printed>
}

interface Shown {
  readonly id: string
  readonly entry: Entry
  readonly summary: Verdicts.Summary
}

const percent = (part: number, whole: number) => `${((100 * part) / Math.max(whole, 1)).toFixed(2)}%`

/** The time between two marks of the ruler: a round number that gives at most ten marks. */
const rulerStep = (ms: number) => {
  const power = 10 ** Math.floor(Math.log10(Math.max(ms, 10) / 10))
  return power * ([1, 2, 5].find((each) => ms / (each * power) <= 10) ?? 10)
}

const timeline = (shown: ReadonlyArray<Shown>, elapsedMs: number) => {
  const step = rulerStep(elapsedMs)
  const marks = Array.from({ length: Math.ceil((0.96 * elapsedMs) / step) }, (_, index) => index * step)
  // A repeat gets no bar of its own, because the bars of its steps already cover its time.
  const bars = shown
    .filter(({ entry }) => entry.stage === "ran" && entry.result?.rounds === undefined)
    .map(({ entry, id, summary }) => {
      const took = (entry.endedAt ?? elapsedMs) - entry.beganAt
      const ticks = entry.ticks.map(
        ({ at, verdict }) =>
          html`<i class="${Panel.toneOfLook[verdict]}" style="left:${percent(at - entry.beganAt, took)}"></i>`,
      )
      const name = `${entry.label}. ${Verdicts.nameOf(entry)}`
      return html`<label for="${id}" class="bar ${summary.tone}" title="${name}" style="left:${percent(entry.beganAt, elapsedMs)};width:${percent(took, elapsedMs)}"><span>${name}</span>${ticks}</label>`
    })
  const ruler = marks.map((ms) => html`<b style="left:${percent(ms, elapsedMs)}">${ms === 0 ? 0 : duration(ms)}</b>`)
  return html`<div class="timeline" aria-hidden="true">${ruler}${bars}</div>`
}

const row = ({ entry, id, summary }: Shown, isFocus: boolean, trace: Trace, gallery: Figures.Gallery) => {
  const front = entry.evidence?.windows.at(-1)
  const facts = [
    entry.round && `round ${entry.round}`,
    summary.tone !== "good" && summary.word,
    Verdicts.tookOf(entry, trace.elapsedMs),
  ]
  return html`<label class="row ${summary.tone} ${entry.round !== undefined && "inner"}">
    <input type="radio" name="step" id="${id}" aria-label="${entry.label}. ${Verdicts.nameOf(entry)}: ${summary.word}" ${isFocus && html`checked autofocus`}>
    <span class="sign">${Verdicts.signs[summary.tone]}</span>
    <span class="what">${entry.label}. ${Verdicts.nameOf(entry)}<small>${facts.filter(Boolean).join(" · ")}</small></span>
    <span class="thumbnail" aria-hidden="true">${front?.picture.image && gallery.figure(front)}</span>
  </label>`
}

const panel = ({ entry, id, summary }: Shown, { elapsedMs }: Trace, gallery: Figures.Gallery) => {
  const { line, lookCount, result, round } = entry
  const facts = [
    Verdicts.tookOf(entry, elapsedMs),
    lookCount === 0 ? "" : `${lookCount} ${lookCount === 1 ? "look" : "looks"}`,
    round === undefined ? "" : `round ${round}`,
    result?.rounds === undefined ? "" : `${result.rounds} ${result.rounds === 1 ? "round" : "rounds"}`,
    line === undefined ? "" : `line ${line}`,
  ]
  return html`<section class="panel" id="${id}-panel">${Panel.render(entry, summary, facts, gallery)}</section>`
}

const output = ({ isCut, program, text }: Printed) =>
  text.trim() === ""
    ? html`<p class="aside printed">${program} printed nothing.</p>`
    : html`<details class="printed" open><summary>What ${program} printed${isCut && ", at its end"}</summary><pre>${text}</pre></details>`

export const render = (trace: Trace) => {
  const { date, elapsedMs, ending, entries, printed, title, version } = trace
  const shown = entries.map((entry, index) => ({
    id: `step-${index + 1}`,
    entry,
    summary: Verdicts.ofEntry(entry, ending),
  }))
  const [focus, whole] = [Verdicts.focusOf(entries, ending), Verdicts.ofAll(entries, ending)]
  const gallery = Figures.gallery()
  const panels = shown.map((each) => panel(each, trace, gallery))
  const rows = shown.map((each) => row(each, each.entry === focus, trace, gallery))
  const choices = shown.map(
    ({ id }) => html`body:has(#${id}:checked) :is(#${id}-panel, .bar[for=${id}]) { display: block; --ring: 2px }`,
  )
  return html`<!doctype html>
    <html lang="en">
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
    <meta name="viewport" content="width=device-width">
    <title>${Verdicts.signs[whole.tone]} ${title}</title>
    <style>${style}${choices}</style>
    <header class="verdict ${whole.tone}">
      <span class="sign">${Verdicts.signs[whole.tone]}</span>
      <div>
        <h1>${whole.word}</h1>
        ${whole.why && html`<p>${whole.why}</p>`}
      </div>
      <p class="aside">${title}<br>${duration(elapsedMs)} · ${date.toISOString().slice(0, 19).replace("T", " ")} UTC · ${version}</p>
    </header>
    ${shown.length > 0 && timeline(shown, elapsedMs)}
    <main>
      <nav aria-label="Steps">${rows}</nav>
      <div class="detail">${panels}${printed.map(output)}</div>
    </main>
    ${gallery.definitions()}
    </html>
    `.source
}
