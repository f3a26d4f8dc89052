// The cursor, moving it, copying, and typing into a cell or a column's name.
function cursorRange({ cursor }) {
  const from = cursor.from ?? cursor
  const ordered = (side) => [Math.min(from[side], cursor[side]), Math.max(from[side], cursor[side]) + 1]
  return { rows: ordered("row"), columns: ordered("column") }
}

function drawCursor(grid) {
  grid.cursorBox.hidden = grid.trace.disabled = !grid.cursor
  if (!grid.cursor) return
  const { rows, columns } = cursorRange(grid)
  const [left, right] = columns.map((index) => grid.edges[Math.min(index, grid.edges.length - 1)])
  grid.cursorBox.style = `top:${rows[0] * ROW}px;height:${(rows[1] - rows[0]) * ROW}px;left:${left}px;width:${right - left}px`
}

function moveCursor(grid, row, column, extend = false) {
  const { scroller, data, cursor } = grid
  const within = (value, count) => Math.min(Math.max(value, 0), count - 1)
  if (!data.rows) return
  grid.cursor = { row: within(row, data.rows), column: within(column, data.columns.length), from: extend ? (cursor?.from ?? cursor) : null }
  const bottom = (grid.cursor.row + 1) * ROW + grid.head.offsetHeight - scroller.clientHeight
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, bottom), grid.cursor.row * ROW)
  bringIntoSight(grid, grid.cursor.column, 1)
  drawCursor(grid)
  const text = held(grid, grid.cursor.column)?.texts[grid.cursor.row - data.window.row]
  grid.status.textContent = `${data.columns[grid.cursor.column].name}: ${text ?? "missing"}`
}

const firstInSight = (grid) => ({ row: Math.ceil(grid.scroller.scrollTop / ROW), column: grid.edges.findIndex((edge) => edge >= grid.scroller.scrollLeft + GUTTER) })

function onFocus(grid) {
  if (!grid.cursor && grid.scroller.matches(":focus-visible")) moveCursor(grid, firstInSight(grid).row, firstInSight(grid).column)
}

function onKey(grid, event) {
  if (event.target !== grid.scroller) return
  const [{ row, column }, control] = [grid.cursor ?? firstInSight(grid), event.ctrlKey || event.metaKey]
  const [step, page] = [control ? Infinity : 1, Math.floor((grid.scroller.clientHeight - grid.head.offsetHeight) / ROW)]
  const move = {
    ArrowUp: [-step, 0], ArrowDown: [step, 0], ArrowLeft: [0, -step], ArrowRight: [0, step],
    PageUp: [-page, 0], PageDown: [page, 0], Home: [control ? -Infinity : 0, -Infinity], End: [control ? Infinity : 0, Infinity],
  }[event.key]
  if (event.key === "ContextMenu" || (event.altKey && event.key === "ArrowDown")) isActive(grid, column) && openMenu(grid, column)
  else if (move) moveCursor(grid, row + move[0], column + move[1], event.shiftKey)
  else if (event.key === "t" && !control && grid.cursor && grid.data.traceable) traceCell(grid)
  else if (control && event.key === "c") copyCells(grid)
  else if (event.key === " " && control && isActive(grid, column)) keepingCursor(grid, () => selectColumn(grid, column, { ctrlKey: true }))
  else if (event.key === " " && event.shiftKey && grid.data.tools?.selectable) keepingCursor(grid, () => selectRow(grid, row, { ctrlKey: true }))
  else if (grid.cursor && !control && ["Enter", "F2"].includes(event.key)) editCell(grid)
  else return
  event.preventDefault()
}

function keepingCursor(grid, act) {
  const { cursor } = grid
  act()
  grid.cursor = cursor
  drawCursor(grid)
}

// The server has the cells in full, and those outside the window.
function copyCells(grid) {
  const { data, selection } = grid
  const names = data.columns.map(({ name }) => name)
  const [span] = grid.cursor && !grid.cursor.from ? (selection.spans ?? []).filter(([at]) => at === positionOf(grid, grid.cursor.row)) : []
  let wanted
  if (span && names[grid.cursor.column] === selection.columns[0]) {
    const characters = [...held(grid, grid.cursor.column).texts[grid.cursor.row - data.window.row]]
    return navigator.clipboard.writeText(characters.slice(span[1], span[2]).join(""))
  }
  if (grid.cursor) wanted = { range: cursorRange(grid).rows, columns: names.slice(...cursorRange(grid).columns), names: false }
  else if (selection.rows?.length) wanted = { positions: selection.rows, columns: names, names: true }
  else wanted = { range: [0, data.rows], columns: isWholeColumns(grid) ? selection.columns : names, names: true }
  const text = new Promise((resolve) => (grid.deliver = resolve))
  navigator.clipboard.write([new ClipboardItem({ "text/plain": text.then((text) => new Blob([text], { type: "text/plain" })) })])
  grid.send("copy_cells", wanted)
}

// A box over the grid, so that redrawing leaves it alone. Enter or leaving it saves, and Escape does not.
function typeOver(grid, label, text, style, save) {
  const box = h("textarea", { class: "editor", rows: 1, "aria-label": label, spellcheck: "false", style })
  box.value = text
  const start = box.value // with the line ends that a text box makes of them
  const finish = (saving, confirms) => {
    box.onblur = null
    box.remove()
    grid.scroller.focus({ preventScroll: true })
    if (saving && (box.value !== start || confirms)) save(box.value)
  }
  box.onblur = () => finish(true)
  box.onkeydown = (event) => {
    event.stopPropagation()
    if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey || event.isComposing)) return
    event.preventDefault()
    finish(event.key === "Enter", Boolean(grid.data.tools.examples))
  }
  grid.canvas.append(box)
  box.focus({ preventScroll: true })
  box.select()
}

function editCell(grid) {
  const [{ row, column: index }, { tools, columns, span }] = [grid.cursor, grid.data]
  const [{ name }, text] = [columns[index], held(grid, index)?.texts[row - grid.data.window.row]]
  if (text === undefined || !(tools?.examples ? name === tools.examples.column : isActive(grid, index))) return
  if ([...(text ?? "")].length > span.characters) return grid.act("write", { column: name, row: positionOf(grid, row), text: null })
  const position = positionOf(grid, row)
  typeOver(grid, `Value of ${name}`, text ?? "", `top:${row * ROW}px;${place(grid, index)}`, (text) => write(grid, { column: name, row: position, text }))
}

// Each correction makes a new sample, so a quick typist's next one waits until the last has been answered.
function write(grid, cell) {
  if (cell) grid.unwritten.push(cell)
  if (grid.writing || !grid.unwritten.length) return
  grid.act("write", grid.unwritten.shift())
  grid.writing = setTimeout(() => writeNext(grid), 3000)
}

function writeNext(grid) {
  grid.writing = clearTimeout(grid.writing)
  write(grid)
}

function renameInPlace(grid, index) {
  const { name } = grid.data.columns[index]
  const top = grid.scroller.scrollTop - grid.head.offsetHeight + 3
  typeOver(grid, `New name of ${name}`, name, `top:${top}px;z-index:3;${place(grid, index)}`, (to) => grid.act("rename", { column: name, to }))
}
