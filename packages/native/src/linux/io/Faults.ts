/**
 * Tells a bug in deskwait from a fault of the desktop. A fault of the desktop is reported as a gap, which waiting may
 * cure. A bug must never be reported as a gap, or the user would try to mend a desktop that has nothing wrong with it.
 */

/** The errors that JavaScript throws because of a bug. Nothing in this layer throws them for a fault of the desktop. */
const programErrors = ["TypeError", "RangeError", "ReferenceError", "SyntaxError"]

/** Node's range errors for a reply that is shorter than it should be, and for a DISPLAY whose number is too high. */
const causedByInput = ["ERR_OUT_OF_RANGE", "ERR_BUFFER_OUT_OF_BOUNDS", "ERR_SOCKET_BAD_PORT"]

/**
 * Whether an error is a bug in deskwait. This tests the error's name rather than its class, because under Jest the
 * errors of Node's own modules are not instances of the classes that the test sees.
 */
export const isOurs = (error: unknown) => {
  const { code = "", name }: Partial<NodeJS.ErrnoException> = Object(error)
  return name === undefined || (programErrors.includes(name) && !causedByInput.includes(code))
}

/** The message of an error that is about to become a gap or a problem. A fault of ours is thrown on instead. */
export const messageOf = (error: unknown) => {
  if (isOurs(error)) throw error
  return (error as Error).message
}
