// Selecting columns, rows, bars and text. The server answers with cards.
const isWholeColumns = ({ selection: { columns, bars, part, where, spans } }) => Boolean(columns?.length && !bars?.length && !part && !where && !spans?.length)
// What a preview adds or changes is not in the data yet, so there is nothing to point at.
const isActive = (grid, index) => Boolean(grid.data.tools?.selectable) && !["new", "changed"].includes(grid.data.columns[index].mark)

function select(grid, selection) {
  Object.assign(grid, { selection, look: null })
  grid.act("select", selection)
  grid.unanswered = setTimeout(() => redraw(grid), 120) // drawing now would hold up the message
}

// A click selects one, or lets it go. With Ctrl it adds one, and with Shift all from the last one.
function extended(grid, kind, chosen, item, between, { ctrlKey, metaKey, shiftKey }) {
  const anchor = grid.anchor?.kind === kind && chosen.length ? grid.anchor.item : null
  if (shiftKey && anchor !== null) return between(Math.min(anchor, item), Math.max(anchor, item) + 1)
  grid.anchor = { kind, item }
  const [value] = between(item, item + 1)
  if (ctrlKey || metaKey) return chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value]
  return chosen.length === 1 && chosen[0] === value ? [] : [value]
}

function selectColumn(grid, index, event) {
  const names = (first, last) => range(first, last).filter((at) => isActive(grid, at)).map((at) => grid.data.columns[at].name)
  grid.cursor = null
  select(grid, { columns: extended(grid, "column", isWholeColumns(grid) ? grid.selection.columns : [], index, names, event) })
}

function selectRow(grid, row, event) {
  const narrowed = grid.data.rows < grid.data.tools.rows
  const positions = (first, last) => range(first, last).map((at) => (narrowed ? positionOf(grid, at) : at)).filter((at) => at !== undefined)
  grid.cursor = null
  select(grid, { rows: extended(grid, "row", grid.selection.rows ?? [], row, positions, event) })
}

function selectBar(grid, name, bar, event) {
  const bars = extended(grid, `bar ${name}`, (grid.selection.columns?.[0] === name && grid.selection.bars) || [], bar, range, event)
  select(grid, bars.length ? { columns: [name], bars } : {})
}

const columnsFor = (grid, index) => {
  const { name } = grid.data.columns[index]
  return isWholeColumns(grid) && grid.selection.columns.includes(name) ? grid.selection.columns : [name]
}

// Text in another cell of the column sharpens the selection. In the same cell it replaces it, unless Ctrl is held.
function selectText(grid, cell, event) {
  const [picked] = getSelection().getComposedRanges({ shadowRoots: [grid.root.getRootNode()] })
  if (!picked || picked.collapsed || !isActive(grid, cell.at.column)) return
  const [start, end] = [[picked.startContainer, picked.startOffset], [picked.endContainer, picked.endOffset]].map((point) => {
    const whole = new Range()
    whole.selectNodeContents(cell)
    const side = whole.comparePoint(...point)
    if (!side) whole.setEnd(...point)
    return side < 0 ? 0 : Math.min([...whole.toString()].length, grid.data.span.characters)
  })
  if (start === end) return
  const [{ name }, position] = [grid.data.columns[cell.at.column], positionOf(grid, cell.at.row)]
  const earlier = (grid.selection.columns?.[0] === name && grid.selection.spans) || []
  const kept = earlier.filter(([row]) => row !== position || event.ctrlKey || event.metaKey)
  select(grid, { columns: [name], spans: [...kept, [position, start, end]].slice(-5) })
}

function watchPointer(grid) {
  grid.body.onmousedown = (event) => {
    const cell = event.target.closest(".cell")
    if (event.shiftKey || event.detail > 1) event.preventDefault()
    if (!cell || event.button) return
    grid.cursor = { ...cell.at, from: event.shiftKey ? (grid.cursor?.from ?? grid.cursor) : null }
    grid.scroller.focus({ preventScroll: true })
    drawCursor(grid)
    if (event.detail === 2) return editCell(grid)
    for (const element of [cell, grid.body]) element.classList.add("pressed")
    grid.pressed = true
    const release = (event) => {
      grid.pressed = false
      selectText(grid, cell, event)
      for (const element of [cell, grid.body]) element.classList.remove("pressed")
      draw(grid)
    }
    addEventListener("mouseup", release, { once: true })
  }
}
