/**
 * An aim says what a look is for, and `needs` derives from it how much work the look must do. No other file reads an
 * aim's fields.
 */
import type { Look } from "./Probe.js"

export interface Aim {
  /** Which answer would end the wait. Work that could only prove the opposite may be put off until the last look. */
  readonly seeks: "presence" | "absence"
  /** What is found will be counted, compared or tested, so one match is not enough, and nothing may be cut. */
  readonly isExhaustive: boolean
}

export const presence: Aim = { seeks: "presence", isExhaustive: false }

/** Makes a look prove any miss, whatever its wait is for. An upper bound on a count needs this. */
export const absence = (look: Look): Look => ({ ...look, aim: { seeks: "absence", isExhaustive: false } })

/** For a look outside any wait, which reports all that it finds. */
export const everything: Aim = { seeks: "presence", isExhaustive: true }

/** The look that a condition gets under `not`. It seeks the opposite, and is not exhaustive, as `not` has no value. */
export const negated = (look: Look): Look => ({
  ...look,
  aim: { seeks: look.aim.seeks === "presence" ? "absence" : "presence", isExhaustive: false },
})

export const exhaustive = (look: Look): Look => ({ ...look, aim: { ...look.aim, isExhaustive: true } })

/** What this look must do, and what it may leave out. */
export const needs = ({ aim: { isExhaustive, seeks }, stage }: Look) => {
  const isAnyMatchEnough = seeks === "presence" && !isExhaustive
  return {
    /** A miss would end the wait, so it must be confirmed, and whatever is seen meanwhile must be remembered. */
    endsOnMiss: seeks === "absence",
    /** Every match is needed, with every field uncut. */
    isExhaustive,
    /** One match would end the wait, so it is enough to read again what hints have named. */
    isAnyMatchEnough,
    /** A miss has to be certain. When this is false, a shortcut that can miss will do, since another look follows. */
    provesMiss: !isAnyMatchEnough || stage === "last",
    /** What is found could reach the caller, and so is worth reading in full. */
    reportsFindings: isExhaustive || stage === "last" || (stage === "waiting" && seeks === "presence"),
    /** The wait has failed to find something, and should say what came close. */
    explainsMiss: stage === "last" && seeks === "presence",
    /**
     * The look comes before an action, and what it finds will not count as having appeared. This is false under `not`,
     * where what is already there is the very thing that has to go.
     */
    notesOld: stage === "arming" && seeks === "presence",
  }
}
