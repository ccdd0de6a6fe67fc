/** The conditions and reads that look at pictures. Their code is loaded when one of them starts. */
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Resolver from "../locate/Resolver.js"
import type { View } from "../locate/Views.js"
import type * as Matcher from "../match/Matcher.js"
import * as Sought from "../match/Sought.js"
import * as Drawn from "../pixels/Drawn.js"
import type * as Code from "../pixels/index.js"
import type { Desktop, DesktopError } from "../port/index.js"
import * as Contents from "../read/Contents.js"
import type { Target } from "../request/Arguments.js"
import { noted } from "../request/Note.js"
import type { TextResult } from "../request/Results.js"
import * as Probe from "../wait/Probe.js"
import type { DesktopCondition } from "./Define.js"
import * as Texts from "./Texts.js"

let code: Effect.Effect<typeof Code> = Effect.promise(() => import("../pixels/index.js"))

/** Supplies the code in advance. The scripted desktop calls this, because TestClock does not wait for a real import. */
export const preload = (loaded: typeof Code) => {
  code = Effect.succeed(loaded)
}

type Start<A> = Effect.Effect<Probe.Probe<A, DesktopError, Desktop>, DesktopError, Desktop | Scope.Scope>

const lazily = <A>(description: string, start: (loaded: typeof Code) => Start<A>): DesktopCondition<A> =>
  Probe.condition<A, DesktopError, Desktop>(
    description,
    Effect.suspend(() => code).pipe(
      Effect.flatMap(start),
      Effect.map((probe) => [probe]),
    ),
  )

export const change = (target: Target) =>
  lazily(`the picture of ${Resolver.describe(target)} has changed`, ({ Change }) => Change.probe(target))

/** Extends a condition that waits for a tree to settle, so that the picture must be still too. */
export const andStill = <A>(settledTree: (onLook: (view: View) => void) => DesktopCondition<A>, quietMs: number) =>
  lazily(settledTree(() => {}).description, ({ Stillness }) => Stillness.probe(settledTree, quietMs))

export type Source = Texts.Source & { readonly ocr?: boolean | undefined }

const orRecognized = <A>(published: DesktopCondition<A>, source: Source, sought: Sought.Sought<A>) =>
  source.ocr ? lazily(published.description, ({ DrawnText }) => DrawnText.probe(published, source, sought)) : published

/** With `ocr`, this and `matches` also hold when the picture has what is sought. */
export const contains = (source: Source, part: string) =>
  orRecognized(Texts.contains(source, part), source, Sought.part(part))

export const matches = (source: Source, pattern: string) =>
  orRecognized(Texts.matches(source, pattern), source, Sought.pattern(pattern))

export const text = ({ ocr, ...target }: Target & Pick<Source, "ocr">, element?: Matcher.Request) =>
  Effect.flatMap(Contents.text(target, element), (published): Effect.Effect<TextResult, DesktopError, Desktop> => {
    if (ocr) return Effect.flatMap(code, ({ DrawnText }) => DrawnText.read(published, target, element))
    const advice = Drawn.wasOverlooked(published.gaps) ? Drawn.adviceForReads : undefined
    return Effect.succeed({ ...published, ...noted(published.note, advice) })
  })
