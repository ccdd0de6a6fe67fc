import type { Timing } from "../support/app-channel.js"

/** That a fact, such as "Item 7 is shown", is so or is not. */
export interface Claim {
  readonly fact: string
  readonly holds: boolean
}

/** What was really so in the app, and when, by the app's own log. A fact is false until it is recorded. */
export class Truth {
  private readonly changes = new Map<string, Array<Timing & { readonly holds: boolean }>>()

  record({ fact, holds }: Claim, { at, doneAt }: Timing) {
    const changes = this.changes.get(fact) ?? []
    this.changes.set(fact, changes)
    changes.push({ at, doneAt, holds })
  }

  /** Whether the claim was true at any moment of the span. While the app is making a change, both sides of it are. */
  allows({ fact, holds }: Claim, from: number, to: number) {
    const changes = this.changes.get(fact) ?? []
    const atFirst = changes.findLast(({ doneAt }) => doneAt < from)?.holds ?? false
    return atFirst === holds || changes.some((each) => each.holds === holds && each.doneAt >= from && each.at <= to)
  }
}
