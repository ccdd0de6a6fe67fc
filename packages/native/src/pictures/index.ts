/** What the backends share for looking at pixels. Each part is loaded when it is first used. */
import type { DesktopService } from "deskwait/port"
import * as Effect from "effect/Effect"
import type { HiddenBy } from "./Screenshots.js"
import type { Env } from "./Tesseract.js"

const tesseract = Effect.promise(() => import("./Tesseract.js"))

export const recognize =
  (env: Env): NonNullable<DesktopService["recognize"]> =>
  (picture, withinMs) =>
    Effect.flatMap(tesseract, ({ recognize }) => recognize(env)(picture, withinMs))

/** Says whether `ocr` will work, and if not, what to install. */
export const ocrCheck = (env: Env) => Effect.flatMap(tesseract, ({ check }) => check(env))

/** The port's optional members, for a backend whose `capture` gives a window's own pixels. */
export const services = (
  capture: DesktopService["capture"],
  hiddenBy: HiddenBy,
): Pick<DesktopService, "camera" | "recognize"> => ({
  camera: () => Effect.promise(async () => (await import("./Screenshots.js")).camera(capture, hiddenBy)),
  recognize: recognize(process.env),
})
