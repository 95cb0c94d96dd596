#let data = json(bytes(sys.inputs.data))

// Libertinus ships with typst. The rest are used where the host has them, and any other
// installed font fills in for scripts that these lack.
#let other-scripts = (
  "Noto Naskh Arabic", "Noto Serif Devanagari", "Noto Serif CJK JP", "Noto Color Emoji",
)
#let serif = ("Libertinus Serif", ..other-scripts)
#let sans = (
  "Noto Sans", "Segoe UI", "Helvetica Neue", "Liberation Sans", "DejaVu Sans", ..serif,
)
