/**
 * Tells a fault in deskwait from a fault of the desktop. The second is a gap, which waiting may cure. The first must
 * never pass for one, or the user is sent to mend a desktop that is well.
 */

/** What JavaScript throws at a program that is wrong. Nothing in this layer throws these on purpose. */
const programErrors = ["TypeError", "RangeError", "ReferenceError", "SyntaxError"]

/** Node's range errors for a reply that is shorter than it should be, and for a DISPLAY whose number is too high. */
const causedByInput = ["ERR_OUT_OF_RANGE", "ERR_BUFFER_OUT_OF_BOUNDS", "ERR_SOCKET_BAD_PORT"]

/** It goes by name, because under Jest the errors of Node's own modules are no instances of the test's classes. */
export const isOurs = (error: unknown) => {
  const { code = "", name }: Partial<NodeJS.ErrnoException> = Object(error)
  return name === undefined || (programErrors.includes(name) && !causedByInput.includes(code))
}

/** The message of an error that is about to become a gap or a problem. A fault of ours is thrown on instead. */
export const messageOf = (error: unknown) => {
  if (isOurs(error)) throw error
  return (error as Error).message
}
