import { mkdtempSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { pathToFileURL } from "node:url"
import { isOnPath } from "./commands.mjs"

const firstOnPath = (...names) => names.find(isOnPath) ?? names[0]

const urlOf = (page) => (/^(file|http):/.test(page) ? String(page) : pathToFileURL(page).href)

/** The program and flags of a fresh offline Chromium. */
export const chromiumCommand = (desktop, { dormant = false, warns = false } = {}) => [
  firstOnPath("chromium", "chromium-browser"),
  `--user-data-dir=${mkdtempSync(join(desktop.home, "chromium-"))}`,
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--no-proxy-server",
  "--no-first-run",
  "--no-default-browser-check",
  "--disable-gpu",
  "--disable-dev-shm-usage",
  "--password-store=basic",
  "--window-size=1000,800",
  // Keeps the bar that warns of unsupported flags out of the window.
  ...(warns ? [] : ["--test-type"]),
  ...(desktop.env.DISPLAY ? [] : ["--ozone-platform=wayland"]),
  ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
  ...(dormant ? [] : ["--force-renderer-accessibility"]),
]

/**
 * Opens a local page, given by path or URL, in a fresh offline Chromium, and gives its process.
 * `dormant` leaves the web tree to be woken, as in a browser that a user started, and `warns` lets it show its bar
 * about unsupported flags. Other options go to `desktop.spawn`.
 */
export const openInChromium = (desktop, page, { args = [], dormant = false, warns = false, ...options } = {}) => {
  const [program, ...flags] = chromiumCommand(desktop, { dormant, warns })
  return desktop.spawn(program, [...flags, ...args, urlOf(page)], options)
}

const quietFirefox = {
  "app.normandy.enabled": false,
  "app.update.enabled": false,
  "browser.aboutwelcome.enabled": false,
  "browser.newtabpage.enabled": false,
  "browser.newtab.preload": false,
  "browser.preonboarding.enabled": false,
  "browser.region.update.enabled": false,
  "browser.region.network.url": "",
  "browser.safebrowsing.malware.enabled": false,
  "browser.safebrowsing.phishing.enabled": false,
  "browser.shell.checkDefaultBrowser": false,
  "browser.startup.homepage_override.mstone": "ignore",
  "browser.translations.enable": false,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.ipc.processPrelaunch.enabled": false,
  "extensions.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
  "signon.rememberSignons": false,
  "termsofuse.bypassNotification": true,
  "toolkit.telemetry.enabled": false,
}

/** Opens a local page in a fresh offline Firefox, and gives its process. Other options go to `desktop.spawn`. */
export const openInFirefox = (desktop, page, { args = [], preferences = {}, ...options } = {}) => {
  const profile = mkdtempSync(join(desktop.home, "firefox-"))
  const lines = Object.entries({ ...quietFirefox, ...preferences }).map(
    ([name, value]) => `user_pref(${JSON.stringify(name)}, ${JSON.stringify(value)});\n`,
  )
  writeFileSync(join(profile, "user.js"), lines.join(""))
  return desktop.spawn(
    firstOnPath("firefox-esr", "firefox"),
    ["--offline", "--no-remote", "--profile", profile, ...args, urlOf(page)],
    { ...options, env: { MOZ_CRASHREPORTER_DISABLE: "1", ...options.env } },
  )
}
