/**
 * The port, for a program that writes, wraps or records a `Desktop`. It is unstable: any release may add to what a
 * backend has to report, or change it.
 */
export {
  type Action,
  type ActionCases,
  Actions,
  type ActionsService,
  type Buttons,
  type OnElement,
  type OnWindow,
  type Outcome,
  type Sending,
  type Started,
} from "./Actions.js"
export { type DesktopEssentials, makeDesktop, stubDesktop, wrapDesktop } from "./Build.js"
export type { Chord, KeyName, Modifier } from "./Chord.js"
export {
  type AppFacts,
  Desktop,
  type DesktopService,
  type Hint,
  type SoughtProcess,
  type Topic,
  type Tree,
  type TreeQuery,
  type WindowFacts,
  type WindowsQuery,
} from "./Desktop.js"
export { DesktopError, type ErrorReason } from "./DesktopError.js"
export type { Bounds, Element, ElementGap, ElementRef, Field, State } from "./Element.js"
export type { Gap, GapReason, Reading } from "./Gap.js"
export type { Camera, HiddenPart, Picture, ScreenPicture, WindowPicture } from "./Picture.js"
export type { Role } from "./Role.js"
