const words = (text) => text.trim().split(/\s+/)

/** What is installed in Debian 13, by what needs it. */
export const debian13Packages = {
  toolkits: words(`
    dbus at-spi2-core libglib2.0-bin procps fonts-dejavu-core adwaita-icon-theme librsvg2-common shared-mime-info
    libgl1-mesa-dri libegl-mesa0 python3-gi gir1.2-gtk-3.0 gir1.2-gtk-4.0 gir1.2-adw-1 gir1.2-webkit-6.0
    gir1.2-webkit2-4.1 python3-pyqt6 python3-pyqt6.qtqml python3-pyqt6.qtquick qt6-qpa-plugins qt6-wayland qml-qt6
    qml6-module-qtquick-controls qml6-module-qtquick-layouts qml6-module-qtquick-window qml6-module-qtquick-templates
    qml6-module-qtqml-workerscript`),
  stockApps: words(`
    zenity gnome-text-editor nautilus gnome-calculator gnome-console gnome-characters gnome-clocks gnome-font-viewer
    gnome-system-monitor baobab d-spy yelp epiphany-browser mousepad thunar xfce4-terminal geany meld galculator
    kwrite dolphin kcalc kdialog konsole featherpad qalculate-qt pcmanfm-qt kalk kclock filelight
    qml6-module-org-kde-kirigami qml6-module-org-kde-desktop libpython3.13`),
  desktops: words(`
    xwayland x11-utils gnome-shell python3-dbusmock libnotify-bin dconf-service xdg-desktop-portal
    xdg-desktop-portal-gnome xdg-desktop-portal-gtk pipewire wireplumber kwin-wayland kwin-common libei1
    xdg-desktop-portal-kde sway grim wtype xdg-dbus-proxy tk libgtk2.0-0t64`),
  swift: words("swiftlang libc6-dev libstdc++-14-dev"),
}
