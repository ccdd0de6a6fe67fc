import * as Context from "effect/Context"

/**
 * Where a program that deskwait starts writes its stdout and stderr: a file descriptor, which whoever provides it also
 * closes, or nowhere. It is never a pipe, since the program outlives deskwait and would die of writing to a closed one.
 */
export class AppOutput extends Context.Reference<AppOutput>()("deskwait/AppOutput", {
  defaultValue: (): ((program: string) => number | "ignore") => () => "ignore",
}) {}
