#!/bin/sh
# Waits out a Zenity progress dialog, then dismisses it. Needs deskwait on PATH.
set -eu

# Stands for a job whose length nobody knows.
for percent in 25 50 75 100; do
  sleep 0.5
  echo "$percent"
done | zenity --progress --title Backup --text "Copying files" &
dialog=$!

deskwait wait text_equals --pid "$dialog" --role progress_bar --any --text 100 --timeout 30s
deskwait click --pid "$dialog" --role button --label OK
deskwait wait app_quit --pid "$dialog"
echo "The backup has finished."
