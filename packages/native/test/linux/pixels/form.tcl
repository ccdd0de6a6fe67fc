# A Tk window that runs each line of its input, and answers once that is drawn.
wm title . Form
wm geometry . 420x220+100+100
option add *font {{DejaVu Sans} -15}
pack [label .status -text "Copied 18 files"] [entry .name] [label .foot -text "Nothing else to report"] -pady 8
pack [canvas .wheel -width 10 -height 10 -highlightthickness 0]
.wheel create arc 1 1 9 9 -style arc -extent 100 -tags arc

proc spin {{angle 0}} {
  .wheel itemconfigure arc -start $angle
  set ::turning [after 80 spin [expr {$angle + 45}]]
}

proc cover {geometry} {
  toplevel .cover
  wm overrideredirect .cover 1
  wm geometry .cover $geometry
  pack [label .cover.text -text "Somebody else"] -expand 1
}

fileevent stdin readable {
  eval [gets stdin]
  update
  winfo pointerxy .
  puts done
  flush stdout
}
