import type { Gap, WindowFacts } from "deskwait/port"
import type { Loan } from "../portal/Loans.js"

const mostRemembered = 64

const unclear: Gap = {
  reason: "partial_inventory",
  detail: "the portal shows a dialog for one of several apps, and does not say which",
}

/** Gives each dialog that one process shows for another to the app that it is for, and remembers who draws it. */
export class Lending {
  /** The pid of the process that draws each lent dialog, by the borrower's pid and the window's id. */
  private readonly hosts = new Map<string, number>()

  hostOf({ id, pid }: WindowFacts) {
    return this.hosts.get(`${pid} ${id}`)
  }

  /**
   * Lists each lent dialog under the app that it is for. That is the app of the dialog's owner, where X or the
   * compositor names one. Otherwise the portal's open requests tell which app it is.
   */
  reassign(windows: ReadonlyArray<WindowFacts>, loans: ReadonlyArray<Loan>, isHost: (pid: number) => boolean) {
    const doubts = new Set<Gap>()
    const listed = windows.map((window) => {
      const { dialog, pid } = window
      if (!isHost(pid)) return window
      if (dialog?.owner !== undefined) return this.lend(window, windows.find(({ id }) => id === dialog.owner)?.pid)
      const loan = loans.find(({ hasOwnWindows, host }) => host === pid && (dialog || !hasOwnWindows))
      if (loan?.isShared) doubts.add(unclear)
      return this.lend(window, loan?.isShared ? undefined : loan?.borrower)
    })
    return { listed, doubts }
  }

  private lend(window: WindowFacts, borrower = window.pid): WindowFacts {
    if (borrower === window.pid) return window
    this.hosts.set(`${borrower} ${window.id}`, window.pid)
    for (const oldest of [...this.hosts.keys()].slice(0, -mostRemembered)) this.hosts.delete(oldest)
    return { ...window, pid: borrower, dialog: window.dialog ?? { isModal: false } }
  }
}
