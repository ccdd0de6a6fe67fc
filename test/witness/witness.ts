import { writeFileSync } from "node:fs"
import { join } from "node:path"
import type { Gap } from "deskwait/port"
import { layer } from "../../packages/native/src/linux/index.js"
import { asking } from "../support/ask.js"
import type { LinuxStage } from "../support/linux-stage.js"
import type { Subject, Toolkit } from "./apps.js"
import { folder } from "./folders.js"
import { isLegible, pipeThrough } from "./ocr.js"
import { Picture } from "./Picture.js"
import { Screen } from "./Screen.js"
import { inPage, inWidgets, type Spinner } from "./spinner/inject.js"
import { judgeSpinner, type SpinnerOutcome } from "./spinner/judge.js"
import { type Answer, askAbout, doubtsAboutAbsence, type Wait } from "./words.js"

/** How deskwait did on one screen. */
export interface Testimony {
  readonly app: string
  readonly screen: string
  readonly toolkit: Toolkit
  readonly words: ReadonlyArray<Answer & { readonly text: string }>
  /** Legible words that are left out, because their pixels changed while the questions were asked. */
  readonly changed: ReadonlyArray<string>
  /** Why a word that is not there is not certainly absent. Empty if it is. */
  readonly doubts: ReadonlyArray<Gap>
  /** Missing if none was tried, as in an app with no tree, where nothing can be seen. */
  readonly spinner?: SpinnerOutcome
}

export interface WitnessOptions {
  /** Stands between the waits and the real layer. */
  readonly tamper?: (layer: LinuxStage["layer"]) => LinuxStage["layer"]
  readonly withSpinner?: boolean
  /** How long a spinner has to be seen, and then to be gone, before it is given up. */
  readonly patienceMs?: number
}

const keepPicture = async ({ app, screen }: Subject, picture: Picture | undefined) => {
  const area = picture?.drawnArea()
  if (!picture || !area) return
  const png = await pipeThrough(picture.cut(area), "convert", "pgm:-", "png:-")
  writeFileSync(join(folder("pictures"), `${app.name}-${screen}.png`), png)
}

/** Opens the subject's screen, and keeps its picture, which shows what went wrong if it did not open. */
export const onScreen = <A>(subject: Subject, use: (screen: Screen) => Promise<A>) =>
  Screen.of(subject.app, async (screen) => {
    await screen.perform(subject.steps).finally(() => keepPicture(subject, screen.picture))
    return use(screen)
  })

const spinnerFor = ({ app, standIn }: Subject, screen: Screen, pid: number): Spinner | undefined => {
  if (standIn) {
    const text = standIn.show.split(" ").at(-1) as string
    return { text, show: () => screen.perform(standIn.show), remove: () => screen.perform(standIn.remove) }
  }
  const toolkit = app.widgets ?? app.toolkit
  if (toolkit === "None") return undefined
  const isWeb = ["WebKitGTK", "Chromium", "Firefox"].includes(toolkit)
  return isWeb ? inPage(screen.desktop) : inWidgets(screen, pid, toolkit)
}

/** Asks about each legible word of a screen, and keeps the answers for those that stood still meanwhile. */
const judgeWords = async (screen: Screen, wait: Wait) => {
  const legible = screen.words.filter(isLegible)
  const texts = [...new Set(legible.map(({ text }) => text))]
  const answers = await askAbout(wait, texts)
  const after = await Picture.take(screen.desktop)
  const still = new Set(legible.filter(({ box }) => after.isSameAt(box, screen.picture)).map(({ text }) => text))
  return {
    words: texts.map((text, index) => ({ text, ...answers[index] })).filter(({ text }) => still.has(text)),
    changed: texts.filter((text) => !still.has(text)),
  }
}

/** Holds what deskwait says of one screen against what Tesseract reads on it. */
export const witness = (
  subject: Subject,
  { tamper = (layer) => layer, withSpinner = true, patienceMs = 3000 }: WitnessOptions = {},
) =>
  onScreen(subject, async (screen): Promise<Testimony> => {
    const pid = await screen.pid()
    const asker = asking(tamper(layer({ env: screen.desktop.env })))
    const wait: Wait = (request, signal) => asker.ask("desktop_wait", { pid, ...request }, { signal })
    try {
      let judged = await judgeWords(screen, wait)
      // An app that was still drawing gets a new picture, so that few words are left out.
      for (let retakes = 0; retakes < 2 && judged.changed.length > judged.words.length / 10; retakes++) {
        await screen.retake()
        await keepPicture(subject, screen.picture)
        judged = await judgeWords(screen, wait)
      }
      if (judged.changed.length > judged.words.length) throw new Error("Most of the screen kept changing")
      const doubts = await doubtsAboutAbsence(wait)
      const spinner = withSpinner ? spinnerFor(subject, screen, pid) : undefined
      return {
        app: subject.app.name,
        screen: subject.screen,
        toolkit: subject.app.toolkit,
        ...judged,
        doubts,
        spinner:
          spinner && (await judgeSpinner(screen, wait, spinner, { isDecisive: doubts.length === 0, patienceMs })),
      }
    } finally {
      await asker.dispose()
    }
  })
