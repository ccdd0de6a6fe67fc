/** One browser that shows page after page, from a server of the test's own, and runs scripts in them. */
import type { ChildProcess } from "node:child_process"
import { EventEmitter, once } from "node:events"
import { createServer, type RequestListener, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import { join } from "node:path"
import { json } from "node:stream/consumers"
import { fileURLToPath } from "node:url"
import { openInChromium, openInFirefox } from "../../../../../scripts/lib/private-desktop.mjs"
import type { PrivateDesktop } from "../../../../../test/support/linux-apps.js"

type Env = Record<string, string>

const webView = (gtk: string) => (desktop: PrivateDesktop, url: string, env: Env, socket: string) =>
  desktop.spawn("python3", [fileURLToPath(new URL("../fixtures/web-view.py", import.meta.url)), gtk, url, socket], {
    debian13: true,
    env,
  })

/** The server goes by two names, which makes two sites. */
const localOnly = "--host-resolver-rules=MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

const launchers = {
  Chromium: (desktop: PrivateDesktop, url: string, env: Env) =>
    openInChromium(desktop, url, { args: ["--disable-popup-blocking", localOnly], env }),
  Firefox: (desktop: PrivateDesktop, url: string, env: Env) =>
    openInFirefox(desktop, url, {
      env,
      preferences: {
        "dom.disable_open_during_load": false,
        "network.dns.disabled": false,
        "network.dns.forceResolve": "127.0.0.1",
      },
    }),
  "WebKit in GTK 3": webView("3"),
  "WebKit in GTK 4": webView("4"),
}

export type Engine = keyof typeof launchers

/** Each page that loads takes over the orders. */
const obey = `<script>
  const orders = new EventSource("/orders")
  addEventListener("pagehide", () => orders.close())
  orders.onmessage = async ({ data }) => {
    const reply = await (async () => (0, eval)(JSON.parse(data)))().then((value) => ({ value }), (error) => ({ error: String(error) }))
    fetch("/reply", { method: "POST", body: JSON.stringify(reply), keepalive: true })
  }
</script>`

/** A page's markup, or its parts, each of which is sent when it is ready. */
type Markup = string | (() => AsyncIterable<string>)

export class Browser {
  child!: ChildProcess
  private origin = ""
  private readonly pages: Array<{ readonly markup: Markup; readonly takesOrders: boolean }> = []
  private readonly events = new EventEmitter()
  private orders: ServerResponse | undefined

  static async start(desktop: PrivateDesktop, engine: Engine, env: Env = {}) {
    const browser = new Browser()
    const socket = join(desktop.home, `pages-${engine.replaceAll(" ", "-")}`)
    const servers = [createServer(browser.answer).listen(0, "127.0.0.1"), createServer(browser.answer).listen(socket)]
    await Promise.all(servers.map((server) => once(server, "listening")))
    browser.origin = `http://127.0.0.1:${(servers[0]?.address() as AddressInfo | undefined)?.port}`
    browser.child = launchers[engine](desktop, browser.publish("<p>Started</p>"), env, socket)
    browser.child.on("exit", (code) => {
      for (const server of servers) server.close().closeAllConnections()
      if (code !== null) browser.events.emit("error", new Error(`${engine} ended with code ${code}`))
    })
    await browser.nextPage()
    return browser
  }

  get pid() {
    return this.child.pid as number
  }

  /** Gives the address of a new page. One that takes no orders may be put in a frame, or kept for the Back button. */
  publish(markup: Markup, { takesOrders = true } = {}) {
    return `${this.origin}/${this.pages.push({ markup, takesOrders }) - 1}`
  }

  /** Resolves once another page has begun to load. */
  async nextPage() {
    await once(this.events, "page")
  }

  /** Replaces the page, and resolves once the new one has begun to load. */
  async open(markup: Markup) {
    await this.leave(`location.replace(${JSON.stringify(this.publish(markup))})`)
  }

  /** Replaces the page, and resolves once the new one has loaded. */
  async show(html: string) {
    await this.open(html)
    await this.run("document.readyState === 'complete' || new Promise((done) => addEventListener('load', done))")
  }

  /** Resolves once Firefox no longer drops input to the page, which it does for 100 ms and then three frames. */
  async takesInput() {
    await this.run("new Promise((done) => setTimeout(done, 100))")
    for (let frame = 0; frame < 5; frame++) await this.run("new Promise(requestAnimationFrame)")
  }

  /** Runs a script that brings up another page. */
  async leave(script: string) {
    await Promise.all([this.nextPage(), this.run(`void setTimeout(() => { ${script} }, 20)`)])
  }

  /** Runs a script in the page that loaded last, and gives its value. */
  async run(script: string) {
    this.orders?.write(`data: ${JSON.stringify(script)}\n\n`)
    const [{ error, value }] = await once(this.events, "reply")
    if (error !== undefined) throw new Error(error)
    return value
  }

  private readonly answer: RequestListener = async (request, response) => {
    const page = this.pages[Number(request.url?.slice(1))]
    if (request.url === "/orders") {
      this.orders = response.writeHead(200, { "content-type": "text/event-stream" })
      response.flushHeaders()
      this.events.emit("page")
    } else if (request.url === "/reply") {
      this.events.emit("reply", await json(request))
      response.writeHead(204).end()
    } else if (page === undefined) response.writeHead(404).end()
    else {
      const { markup, takesOrders } = page
      response.writeHead(200, { "content-type": "text/html; charset=utf-8" })
      response.write(`<!doctype html><title>Page</title>${takesOrders ? obey : ""}`)
      for await (const part of typeof markup === "string" ? [markup] : markup()) response.write(part)
      response.end()
    }
  }
}
