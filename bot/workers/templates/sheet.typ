// A character sheet. `data` is a Printout, with `paper`, which is none for one long image,
// and `portrait`, which is none or the bytes of an image.
#import "common.typ": data, sans, serif

#let is-paginated = data.paper != none
#let accent = rgb("#7a2e2a")
#let muted = luma(90)
#let outline = 0.7pt + luma(60)
#let hairline = 0.4pt + luma(185)
#let gap = 7pt

#let render-caption(body) = text(font: sans, size: 7pt, tracking: 0.04em, fill: muted, upper(body))
#let render-card(..options, body) = block(
  width: 100%, stroke: outline, radius: 4pt, inset: 7pt, breakable: false, ..options, body,
)
#let render-section-title(title) = block(
  sticky: true, above: 15pt, below: 8pt, width: 100%,
  stroke: (bottom: 0.7pt + accent), inset: (bottom: 4pt),
  text(size: 12pt, weight: "bold", fill: accent, smallcaps(title)),
)

// Return the smallest size that splits `count` items into as few chunks as `max-count` would.
#let compute-even-chunk-size(count, max-count) = calc.ceil(count / calc.ceil(count / max-count))

// Cards side by side, with widths proportional to `weights`, and all as tall as the tallest.
#let render-card-row(bodies, weights) = if bodies.len() > 0 {
  block(spacing: gap, layout(area => {
    let total-width = area.width - gap * (weights.len() - 1)
    let widths = weights.map(weight => total-width * weight / weights.sum())
    let heights = bodies.zip(widths).map(((body, width)) => {
      measure(render-card(body), width: width).height
    })
    grid(columns: widths, gutter: gap, ..bodies.map(render-card.with(height: calc.max(..heights))))
  }))
}

#let render-cards(bodies, max-count) = if bodies.len() > 0 {
  let columns = compute-even-chunk-size(bodies.len(), max-count)
  for row in bodies.chunks(columns) { render-card-row(row, (1,) * columns) }
}

// Pairs of a group's name and its items, in order of first appearance.
#let group-items(items) = items.map(item => item.group).dedup().map(group => (
  group, items.filter(item => item.group == group),
))

#let render-stat(item) = align(center, stack(
  spacing: 6pt,
  text(font: sans, size: 8.5pt, weight: "bold", tracking: 0.06em, fill: accent, item.short),
  text(size: 22pt, weight: "bold", str(item.score)),
  ..if item.modifier != "" {
    (box(stroke: hairline, radius: 7pt, inset: (x: 7pt, y: 3pt), item.modifier),)
  },
  ..if item.name != item.short { (pad(x: -5pt, text(size: 8.5pt, fill: muted, item.name)),) },
))

#let stats = {
  let groups = group-items(data.stats)
  let labelled = groups.any(((name, _)) => name != "")
  let render-group((name, items), max-count) = {
    if labelled { block(sticky: true, below: 4pt, render-caption(name + "\u{a0}")) }
    render-cards(items.map(render-stat), max-count)
  }
  if data.stats.len() <= 8 {
    let widths = groups.map(((_, items)) => items.len() * 1fr)
    grid(columns: widths, gutter: 2 * gap, ..groups.map(pair => render-group(pair, 8)))
  } else {
    for pair in groups { render-group(pair, 7) }
  }
}

#let render-resource(item) = grid(
  columns: (1fr, auto), column-gutter: if is-paginated { 6pt } else { 0pt },
  align: horizon + if is-paginated { left } else { center },
  stack(
    spacing: 7pt,
    render-caption(item.name),
    [#text(size: 17pt, weight: "bold", str(item.current)) #if item.maximum != none {
      text(fill: muted)[\/ #item.maximum]
    }],
  ),
  if is-paginated {
    rect(width: 58pt, height: 32pt, stroke: hairline, radius: 3pt, inset: 3pt, {
      align(top, text(font: sans, size: 5.5pt, fill: luma(130))[NOW])
    })
  },
)

#let render-value(item) = align(center + horizon, stack(
  spacing: 6pt, render-caption(item.name), text(size: 14pt, weight: "bold", item.text),
))

#let traits = {
  let has-training = data.traits.any(item => item.trained)
  let render-trait(item) = block(
    spacing: 0pt, breakable: false, stroke: (bottom: hairline), inset: (y: 4pt),
    grid(
      columns: (if has-training { 10pt } else { 0pt }, 1fr, auto),
      if has-training {
        pad(top: 0.8pt, circle(radius: 2.6pt, stroke: outline, fill: if item.trained { black }))
      },
      pad(right: 4pt, item.name),
      strong(item.value),
    ),
  )
  let render-group((name, items)) = block(spacing: 10pt, {
    if name != "" { block(below: 3pt, render-caption(name)) }
    items.map(render-trait).join()
  })
  // A long group is cut into columns, so that no row of the grid is taller than a page.
  let groups = group-items(data.traits)
  let max-row-count = calc.clamp(calc.ceil(data.traits.len() / 3), 4, 12)
  let chunks = groups.map(((name, items)) => {
    items.chunks(compute-even-chunk-size(items.len(), max-row-count)).map(chunk => (name, chunk))
  }).sum(default: ())
  // Short groups share a column.
  let columns = ()
  for chunk in chunks {
    let count-lines(chunks) = chunks.map(((_, items)) => items.len() + 1).sum()
    if columns.len() > 0 and count-lines(columns.last() + (chunk,)) <= max-row-count + 1 {
      columns.last().push(chunk)
    } else {
      columns.push((chunk,))
    }
  }
  let column-count = if columns.len() == 4 { 4 } else { 3 }
  for row in columns.chunks(column-count) {
    block(breakable: false, spacing: 11pt, grid(
      columns: (1fr,) * column-count, gutter: 18pt,
      ..row.map(column => column.map(render-group).join()),
    ))
  }
}

#let details = {
  let is-short(item) = item.text.clusters().len() <= 40 and "\n" not in item.text
  let short = data.details.filter(is-short)
  if short.len() > 0 {
    let columns = calc.max(3, compute-even-chunk-size(short.len(), 4))
    grid(columns: (1fr,) * columns, column-gutter: 18pt, row-gutter: 9pt, ..short.map(item => {
      grid.cell(breakable: false, stroke: (bottom: hairline), inset: (bottom: 4pt), stack(
        spacing: 5pt, render-caption(item.label), item.text + "\u{a0}",
      ))
    }))
  }
  for item in data.details.filter(item => not is-short(item)) {
    block(sticky: true, above: 11pt, below: 5pt, render-caption(item.label))
    let right-to-left = item.text.starts-with(regex("\\P{L}*[\\p{Arabic}\\p{Hebrew}]"))
    block(above: 0pt, width: 100%, {
      set text(dir: if right-to-left { rtl } else { ltr })
      item.text
    })
  }
}

#let render-listing(content) = {
  render-section-title(content.title)
  if content.summary != "" { block(sticky: true, below: 9pt, content.summary) }
  for group in content.groups {
    if group.heading != "" {
      block(sticky: true, above: 10pt, below: 3pt, render-caption(group.heading))
    }
    block(above: 3pt, grid(columns: (1fr, 1fr), column-gutter: 18pt, ..group.rows.map(row => {
      grid.cell(breakable: false, stroke: (bottom: hairline), inset: (y: 4pt), {
        if row.is_active { strong(row.name) } else { row.name }
        h(6pt)
        h(1fr)
        text(size: 8.5pt, fill: muted, row.note)
      })
    })))
  }
}

// Ruled lines over whatever is left of the last page.
#let notes-area = block(height: 1fr, width: 100%, above: 15pt, layout(area => {
  let line-count = calc.floor((area.height - 14pt) / 19pt)
  if line-count >= 2 {
    render-section-title[Notes]
    for _ in range(line-count) {
      block(spacing: 0pt, width: 100%, height: 18pt, stroke: (bottom: hairline))
    }
  }
}))

#set document(title: data.name)
#set text(font: serif, size: 10.5pt, number-type: "lining")
#set par(leading: 0.55em)
#set page(width: 190mm, height: auto, margin: 9mm) if not is-paginated
#set page(
  paper: data.paper,
  margin: (x: 16mm, top: 16mm, bottom: 18mm),
  footer: context if counter(page).final().first() > 1 {
    set text(size: 8pt, fill: muted)
    grid(columns: (1fr, auto), gutter: gap, data.name, counter(page).display("1 / 1", both: true))
  },
) if is-paginated

// A word wider than its box may break between any two letters. Scripts that join their letters
// are left alone.
#show regex("[\\p{Latin}\\p{Greek}\\p{Cyrillic}[:graph:]]{14,}"): word => {
  word.text.clusters().join(sym.zws)
}

#let heading-text = stack(
  spacing: 11pt,
  text(size: if data.name.clusters().len() > 32 { 19pt } else { 28pt }, strong(data.name)),
  text(size: 11pt, style: "italic", fill: muted, data.subtitle),
)
#block(below: 14pt, width: 100%, stroke: (bottom: 1.4pt + accent), inset: (bottom: 9pt), {
  if data.portrait == none { heading-text } else {
    let portrait = image(bytes(data.portrait), height: 28mm, width: 36mm, fit: "contain")
    grid(columns: (1fr, auto), gutter: 2 * gap, align: bottom, heading-text, portrait)
  }
})
#stats
#v(4pt)
#if data.conditions.len() > 0 {
  block[*Conditions:* #data.conditions.join(", ")]
}

#if 2 * data.resources.len() + data.values.len() <= 7 {
  let weights = data.resources.map(_ => 1.6) + data.values.map(_ => 1)
  render-card-row(data.resources.map(render-resource) + data.values.map(render-value), weights)
} else {
  render-cards(data.resources.map(render-resource), 3)
  render-cards(data.values.map(render-value), 5)
}
#if data.traits.len() > 0 { render-section-title[Traits] + traits }
#data.listings.map(render-listing).join()
#if data.details.len() > 0 { render-section-title[Details] + details }
#if is-paginated { notes-area }
#block(above: 14pt, text(size: 8pt, fill: muted, data.notes.join("\n")))
