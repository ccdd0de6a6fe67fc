/** What a look is for, and from that, how much work it needs. No other file reads an aim. */
import type { Look } from "./Probe.js"

export interface Aim {
  /** Which answer would end the wait. Work that could only prove the other may be put off until the last look. */
  readonly seeks: "presence" | "absence"
  /** What is found will be counted, compared or tested, so one match is not enough, and nothing may be cut. */
  readonly isExhaustive: boolean
}

export const presence: Aim = { seeks: "presence", isExhaustive: false }

/** For a look that must earn a miss whatever its wait is for, as an upper bound on a count must. */
export const absence = (look: Look): Look => ({ ...look, aim: { seeks: "absence", isExhaustive: false } })

/** For a look outside any wait, which reports all that it finds. */
export const everything: Aim = { seeks: "presence", isExhaustive: true }

/** The look that a condition gets under `not`, which makes no use of its value. */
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
    /** Only what hints have named has to be read again. */
    isAnyMatchEnough,
    /** A miss has to be certain, where otherwise a shortcut would do and the next look would follow. */
    provesMiss: !isAnyMatchEnough || stage === "last",
    /** What is found could reach the caller, and so is worth reading in full. */
    reportsFindings: isExhaustive || stage === "last" || (stage === "waiting" && seeks === "presence"),
    /** The wait has failed to find something, and should say what came close. */
    explainsMiss: stage === "last" && seeks === "presence",
    /** What is there now is old, and will not count as having appeared. Under `not`, it must still be seen. */
    notesOld: stage === "arming" && seeks === "presence",
  }
}
