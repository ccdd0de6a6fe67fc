// A Debian 13 system in a folder. It supplies the current toolkits, desktops and Swift, whatever the host runs.
// Everything here has to run before `npm ci` has, so it imports no package.
import { spawnSync } from "node:child_process"
import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join, resolve } from "node:path"
import { root as checkout, setUp } from "./commands.mjs"
import { asRoot, ensureSystemPackages } from "./setup.mjs"

export const debian13 = resolve(process.env.DESKWAIT_DEBIAN13 || "/var/cache/deskwait/debian13")

const isRoot = process.getuid?.() === 0

const refuse = (message) => {
  console.error(message)
  process.exit(1)
}

const missingOf = (packages) => {
  const file = join(debian13, "var/lib/dpkg/status")
  const status = existsSync(file) ? `\n${readFileSync(file, "utf8")}` : ""
  return packages.filter((name) => !status.includes(`\nPackage: ${name}\nStatus: install ok installed\n`))
}

/** The Debian mirror that the host's apt uses. With none, debootstrap picks its own. */
const mirror = () =>
  spawnSync("apt-get", ["indextargets", "--format", "$(REPO_URI)", "Label: Debian"], { encoding: "utf8" })
    .stdout?.split("\n")
    .find((uri) => /^https?:/.test(uri)) ?? ""

// This script runs under a lock, so a second process waits and then finds the work done. It has a private mount table,
// so its mounts go away when it ends. The system is never booted, so no service is started and no manual is unpacked.
const install = `
  set -e; root=$1 mirror=$2; shift 2; umask 022
  if [ ! -e "$root/.installed" ]; then
    debootstrap --variant=minbase --keyring=/usr/share/keyrings/debian-archive-keyring.gpg \\
      trixie "$root" $mirror >/dev/null
    touch "$root/.installed"
  fi
  printf '#!/bin/sh\\nexit 101\\n' > "$root/usr/sbin/policy-rc.d"; chmod +x "$root/usr/sbin/policy-rc.d"
  { echo force-unsafe-io; printf 'path-exclude=/usr/share/%s/*\\n' doc man locale help wallpapers; } \\
    > "$root/etc/dpkg/dpkg.cfg.d/lean"
  cp /etc/hosts /etc/resolv.conf "$root/etc" || true
  mount -t proc proc "$root/proc"; mount --rbind /dev "$root/dev"
  apt() { chroot "$root" env DEBIAN_FRONTEND=noninteractive LC_ALL=C apt-get -qq "$@" >/dev/null; }
  apt update; apt install -y --no-install-recommends "$@"; apt clean`

/** Makes the system if it is not there yet, and installs whichever of these packages it lacks. */
export const ensureDebian13 = (...groups) => {
  const missing = missingOf(groups.flat())
  if (missing.length === 0) return
  ensureSystemPackages({ debootstrap: "debootstrap", "debian-archive-keyring": undefined })
  const prefix = asRoot() ?? refuse(`${debian13} lacks ${missing.join(", ")}. Run this command once as root.`)
  if (existsSync(debian13) && readdirSync(debian13).length > 0 && !existsSync(join(debian13, "etc/debian_version"))) {
    refuse(`${debian13} holds something else. Empty it, or point DESKWAIT_DEBIAN13 at another folder.`)
  }
  console.error(`Installing into Debian 13 at ${debian13}, which takes a few minutes: ${missing.join(" ")}`)
  setUp([...prefix, "install", "-d", "-m", "755", debian13])
  setUp([...prefix, "flock", debian13, "unshare", "-m", "sh", "-c", install, "sh", debian13, mirror(), ...missing])
}

/** Where the checkout is mounted inside Debian 13. */
const checkoutInside = "/mnt"

const enter = `
  root=$1 checkout=$2; shift 2
  for shared in /dev /proc /sys /tmp; do mount --rbind $shared "$root$shared" || exit; done
  mount --rbind "$checkout" "$root${checkoutInside}" && exec /usr/sbin/chroot "$root" env -C "$PWD" PATH=/usr/bin:/usr/games "$@"`

/**
 * The program and arguments that run a command in Debian 13, with no network. Each step replaces the one before it,
 * so the command has the pid of the process that was spawned. It shares /tmp, where a private desktop lives.
 *
 * @param {string} command
 * @param {ReadonlyArray<string>} args Paths in the checkout are rewritten to where it is seen from inside.
 * @returns {[string, Array<string>]}
 */
export const inDebian13 = (command, args = []) => [
  "unshare",
  [
    ...(isRoot ? [] : ["--map-current-user", "--keep-caps"]),
    ...["--mount", "--net", "sh", "-c", enter, "sh", debian13, checkout],
    ...[command, ...args].map((word) => word.replace(checkout, `${checkoutInside}/`)),
  ],
]
