// The rows and their cells.
// What is drawn before the server has sent it is pending, and is drawn again.
function drawRow(grid, row) {
  const { window: has } = grid.data
  const at = row - has.row
  const classes = { row: true, pending: !(at in has.positions), going: has.going.includes(at), highlighted: has.highlighted.includes(at) }
  return h("div", { class: classNames(classes), role: "row", "aria-rowindex": row + 2, style: `top:${row * ROW}px` })
}

function drawNumber(grid, row) {
  const { window: has, tools } = grid.data
  const onclick = tools?.selectable ? (event) => selectRow(grid, row, event) : null
  return h("div", { class: "gutter", role: "rowheader", onclick }, has.numbers[row - has.row] ?? (row - has.row in has.positions && "·"))
}

function drawCell(grid, row, index) {
  const [column, cells, at] = [grid.data.columns[index], held(grid, index), row - grid.data.window.row]
  const [text, old, bad] = [cells?.texts[at], cells?.old[at], cells?.bad.includes(at)]
  const { columns = [], spans = [] } = grid.selection
  const classes = {
    cell: true,
    pending: text === undefined,
    [column.mark]: column.mark === "new" || column.mark === "going",
    number: ["Float", "Integer"].includes(column.kind),
    empty: text === null,
    bad,
    changed: old !== undefined,
    selected: isWholeColumns(grid) && columns.includes(column.name),
    given: column.name === grid.data.tools?.examples?.column && grid.data.tools.examples.rows.includes(positionOf(grid, row)),
  }
  const picked = columns[0] === column.name && !column.mark ? spans.filter(([position]) => position === positionOf(grid, row)) : []
  const title = bad ? `${text} (not a valid ${column.type})` : old !== undefined ? `${old ?? "missing"} → ${text ?? "missing"}` : text
  const element = h(
    "div",
    { class: classNames(classes), role: "gridcell", style: place(grid, index), title: text === null && !title ? "Missing" : title },
    old !== undefined && h("s", { class: old === null && "nothing" }, written(old ?? "")),
    written(text ?? "", picked),
  )
  return Object.assign(element, { at: { row, column: index } })
}

// Spaces at the ends would be invisible, and they are often the trouble. One character is drawn for each of the text's.
function written(text, picked = []) {
  if (!picked.length && !/^\s|\s$|\s\s|[\r\n\t\u00a0]/.test(text)) return [text]
  const characters = [...text]
  const [lead, trail] = [text.length - text.trimStart().length, text.length - text.trimEnd().length]
  const runs = []
  characters.forEach((character, at) => {
    const isStray = /\s/.test(character) && (character !== " " || at < lead || at >= characters.length - trail || characters[at - 1] === " ")
    const look = classNames({ spaces: isStray, picked: picked.some(([, start, end]) => start <= at && at < end) })
    const shown = isStray ? ({ "\n": "↵", "\r": "↵", "\t": "→" }[character] ?? "·") : character
    if (runs.at(-1)?.look === look) runs.at(-1).text += shown
    else runs.push({ look, text: shown })
  })
  return runs.map(({ look, text }) => (look ? h("span", { class: look }, text) : text))
}
