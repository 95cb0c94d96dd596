// A bar chart. Its opaque background makes it look the same in light and dark themes.
#import "common.typ": data, sans

#let highlighted = rgb("#6cb6ff")
#let dimmed = rgb("#737a88")
#let expected = (paint: rgb("#ffc857"), thickness: 1.6pt)
#let muted = rgb("#c3c8d1")

#set page(width: 320pt, height: 190pt, margin: 0pt, fill: none)
#set text(font: sans, size: 13pt, fill: muted)

#let legend = if data.legend != "" {
  box(if data.bars.first().expected == none {
    square(size: 8pt, radius: 1.5pt, fill: highlighted)
  } else {
    move(dy: -3pt, line(length: 14pt, stroke: expected))
  })
  h(4pt)
  data.legend
}

#let plot = layout(area => {
  let gutter = calc.max(..data.gridlines.map(gridline => measure(gridline.label).width)) + 5pt
  let baseline = area.height - 14pt
  let bar-width = (area.width - gutter) / data.bars.len()
  let compute-y(height) = baseline * (1 - height / data.gridlines.last().at)
  let place-at(x, y, body) = place(top + left, dx: x, dy: y, body)

  for gridline in data.gridlines {
    let y = compute-y(gridline.at)
    place-at(gutter, y, line(length: area.width - gutter, stroke: 0.5pt + rgb("#484d57")))
    place-at(0pt, y - 4pt, box(width: gutter - 5pt, align(right, gridline.label)))
  }
  for (index, bar) in data.bars.enumerate() {
    let x = gutter + index * bar-width
    if bar.height > 0 {
      let height = calc.max(baseline - compute-y(bar.height), 0.7pt)
      place-at(x + bar-width * 0.1, baseline - height, rect(
        width: bar-width * 0.8, height: height,
        fill: if bar.is_highlighted { highlighted } else { dimmed },
      ))
    }
    if bar.expected != none {
      place-at(x, compute-y(bar.expected), line(length: bar-width, stroke: expected))
    }
  }
  for tick in data.labels {
    let width = measure(tick.label).width
    let x = calc.min(gutter + tick.at * bar-width - width / 2, area.width + 8pt - width)
    place-at(x, baseline + 6pt, tick.label)
  }
})

#block(width: 100%, height: 100%, fill: rgb("#272a31"), radius: 7pt, inset: 12pt, grid(
  rows: (auto, 1fr), row-gutter: 15pt,
  grid(columns: (1fr, auto), gutter: 6pt, text(fill: white, weight: "bold", data.title), legend),
  plot,
))
