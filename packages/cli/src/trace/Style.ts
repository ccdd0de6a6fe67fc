import { html } from "./Html.js"

/** An element's tone sets `--tone`, from which its other colours are mixed. */
export const style = html`
  :root {
    color-scheme: light dark;
    --page: #fff; --ink: #1c2128; --faint: #59636e; --line: #d8dee4; --well: #f6f8fa;
    --good: #1a7f37; --bad: #cf222e; --unsure: #b26a00;
    font: 14px/1.45 system-ui, sans-serif;
  }
  @media (prefers-color-scheme: dark) {
    :root {
      --page: #0f1419; --ink: #e6edf3; --faint: #9aa5b1; --line: #30363d; --well: #171d25;
      --good: #3fb950; --bad: #ff6b63; --unsure: #e3a52b;
    }
  }
  * { box-sizing: border-box; --wash: color-mix(in srgb, var(--tone, var(--faint)) 10%, var(--page)) }
  .good { --tone: var(--good) } .bad { --tone: var(--bad) } .unsure { --tone: var(--unsure) } .quiet { --tone: var(--faint) }
  body { margin: 0; height: 100vh; display: flex; flex-direction: column; background: var(--page); color: var(--ink); overflow-wrap: anywhere }
  h1, h2, h3, p, ul, figure, pre { margin: 0 }
  pre, code, mark { font: 12.5px/1.5 ui-monospace, monospace }
  pre { padding: 8px 10px; margin-bottom: 6px; border-radius: 6px; background: var(--well); white-space: pre-wrap }
  mark { padding: 1px 3px; border-radius: 3px; color: inherit; background: color-mix(in srgb, var(--unsure) 28%, var(--page)) }
  .sign { color: var(--tone); font-weight: 700 }
  .aside { color: var(--faint); font-size: 12.5px }
  .unseen { position: absolute; width: 0; height: 0 }

  .verdict { display: flex; gap: 14px; padding: 14px 20px; background: var(--wash); border-top: 4px solid var(--tone) }
  .verdict .sign { flex: none; width: 34px; height: 34px; border-radius: 50%; font-size: 20px; line-height: 34px; text-align: center; color: var(--page); background: var(--tone) }
  .verdict div { flex: 1; align-self: center }
  .verdict h1 { font-size: 19px; color: var(--tone) }
  .verdict .aside { max-width: 30%; text-align: right }

  .timeline { flex: none; position: relative; height: 66px; margin: 6px 20px 0 }
  .timeline b { position: absolute; inset-block: 0; padding-left: 4px; border-left: 1px solid var(--line); font: 11px system-ui, sans-serif; color: var(--faint); white-space: nowrap }
  .bar { position: absolute; top: 20px; height: 36px; min-width: 4px; overflow: hidden; cursor: pointer; border-radius: 4px; background: color-mix(in srgb, var(--tone) 20%, var(--page)); border: 1px solid var(--page); box-shadow: inset 0 0 0 var(--ring, 0) var(--tone) }
  .bar span { display: block; padding: 3px 6px; font-size: 12px; white-space: nowrap; overflow: hidden; text-overflow: ellipsis }
  .bar i { position: absolute; bottom: 3px; width: 2px; height: 8px; margin-left: -4px; background: var(--tone) }

  main { flex: 1; min-height: 0; display: flex; border-top: 1px solid var(--line) }
  nav { flex: none; width: 340px; overflow: auto; border-right: 1px solid var(--line) }
  nav:empty { display: none }
  .row { position: relative; display: flex; gap: 8px; align-items: center; min-height: 50px; padding: 5px 10px 5px 14px; cursor: pointer; border-bottom: 1px solid var(--line) }
  .row.inner { padding-left: 30px }
  .row.quiet { color: var(--faint) }
  .row:hover { background: var(--well) }
  .row:has(:checked) { background: var(--wash); box-shadow: inset 4px 0 var(--tone) }
  .row input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: inherit }
  .row .sign { flex: none; width: 12px }
  .what { flex: 1; font-weight: 500 }
  .what small { display: block; font-weight: 400; color: var(--faint) }
  .thumbnail .window { width: auto; max-width: 56px; max-height: 38px; border-radius: 2px }

  .detail { flex: 1; min-width: 0; overflow: auto; padding: 14px 20px }
  .panel { display: none }
  .panel header { display: flex; flex-wrap: wrap; gap: 4px 10px; align-items: baseline }
  h2 { font-size: 17px }
  .badge { padding: 1px 9px; border-radius: 10px; font-size: 12.5px; font-weight: 600; color: var(--page); background: var(--tone) }
  .columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(340px, 100%), 1fr)); gap: 0 24px }
  h3, summary { margin: 14px 0 4px; font-size: 11.5px; font-weight: 600; letter-spacing: .05em; text-transform: uppercase; color: var(--faint) }
  summary { cursor: pointer }
  figcaption { margin: 12px 0 4px } figcaption h3 { display: inline; margin-right: 6px }
  ul { padding: 0; list-style: none } li { margin-bottom: 3px }
  .why { margin-top: 14px; padding: 8px 10px; border-left: 3px solid var(--tone); background: var(--wash) }
  table { border-collapse: collapse } td { padding: 1px 8px 1px 0; vertical-align: baseline }
  td:nth-child(-n+2) { white-space: nowrap; text-align: right; font-size: 12.5px; color: var(--faint); font-variant-numeric: tabular-nums }
  .window { display: block; max-width: 100%; height: auto; border: 1px solid var(--line); border-radius: 4px; background: var(--well) }
  .mark { fill: var(--tone); fill-opacity: .12; stroke: var(--tone); stroke-width: 3px; vector-effect: non-scaling-stroke }
  .sketch rect { fill: none; stroke: var(--faint) }
  .sketch text { fill: var(--ink); font-size: 13px; dominant-baseline: central }
  .state, .printed pre { max-height: 420px; overflow: auto }
  .state { white-space: pre }
  p.printed { margin-top: 14px }

  @media (max-width: 760px) {
    body { height: auto } main, .verdict { flex-wrap: wrap } nav { width: 100%; max-height: 40vh }
    .verdict .aside { max-width: none; width: 100%; text-align: left }
  }
`
