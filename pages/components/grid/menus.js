// The column menu, and above the grid: searching its cells, finding a column, and narrowing it to some rows.
function popUp(grid, anchor, content) {
  grid.root.querySelector(".menu")?.remove()
  const menu = h("div", { class: "menu", popover: "auto", role: "menu", onkeydown: (event) => moveFocus(menu, event) }, content)
  menu.ontoggle = ({ newState }) => newState === "closed" && menu.remove()
  grid.root.append(menu)
  menu.showPopover()
  menu.style.left = `${Math.max(Math.min(anchor.left, innerWidth - menu.offsetWidth - 8), 8)}px`
  menu.style.top = `${Math.max(Math.min(anchor.top, innerHeight - menu.offsetHeight - 8), 8)}px`
  menu.querySelector("input, button")?.focus()
  return menu
}

function menuItem(grid, sign, label, act) {
  const onclick = (event) => {
    event.target.closest(".menu").remove()
    grid.scroller.focus({ preventScroll: true })
    act()
  }
  return h("button", { role: "menuitem", onclick }, h("span", { class: "sign", "aria-hidden": "true" }, sign), label)
}

function openMenu(grid, index) {
  const { left, top } = grid.scroller.getBoundingClientRect()
  const act = (item) => (item === "rename" ? renameInPlace(grid, index) : grid.act("menu", { item, columns: columnsFor(grid, index) }))
  const groups = grid.data.tools.menu.map((group) => h("div", {}, group.map(([item, label, sign]) => menuItem(grid, icon(sign), label, () => act(item)))))
  popUp(grid, { left: left + grid.edges[index] - grid.scroller.scrollLeft + 20, top: top + 30 }, groups)
}

function findColumn(grid, button) {
  const list = h("div", { class: "found" })
  const reach = (index) => {
    bringIntoSight(grid, index)
    if (isActive(grid, index)) select(grid, { columns: [grid.data.columns[index].name] })
  }
  const show = () => {
    const fits = (name) => name.toLowerCase().includes(input.value.trim().toLowerCase())
    const shown = grid.data.columns.flatMap(({ name, kind }, index) => (fits(name) ? [menuItem(grid, kindSign(kind), name, () => reach(index))] : []))
    const hidden = grid.data.tools.hidden.filter(fits).map((name) => menuItem(grid, icon("visibility_off"), `Show ${name}`, () => grid.act("show", { column: name })))
    list.replaceChildren(...hidden, ...shown.slice(0, 500))
    if (!list.children.length) list.append(h("p", { class: "muted" }, "No column is called so."))
  }
  const onkeydown = (event) => event.key === "Enter" && (event.preventDefault(), list.querySelector("button")?.click())
  const input = h("input", { "aria-label": "Column's name", placeholder: "Column's name", oninput: show, onkeydown })
  show()
  const { left, bottom } = button.getBoundingClientRect()
  popUp(grid, { left, top: bottom + 4 }, [input, list])
}

const SHORTCUTS = [
  ["/", "Search for a step"], ["Ctrl Z, Ctrl Y", "Undo, redo"], ["Arrows, Page keys, Home, End", "Move in the grid"],
  ["Shift + those", "Select cells"], ["Ctrl C", "Copy"], ["Enter, double click", "Correct the cell"],
  ["Ctrl Space, Shift Space", "Select the column, the row"], ["Alt ↓", "The column's menu"], ["T", "Trace the cell"],
  ["1 to 9", "Preview that card"], ["Ctrl Enter", "Add the previewed card"], ["Esc", "Drop the preview, the selection"],
]

function showShortcuts(grid, button) {
  const { right, bottom } = button.getBoundingClientRect()
  const rows = SHORTCUTS.map(([keys, meaning]) => h("tr", {}, h("td", {}, meaning), h("td", { class: "muted" }, keys)))
  popUp(grid, { left: right - 420, top: bottom + 4 }, h("table", {}, rows))
}

function buildTools(grid) {
  const oninput = () => {
    clearTimeout(grid.searchTimer)
    grid.searchTimer = setTimeout(() => grid.act("search", { text: grid.search.value }), 150)
  }
  grid.search = h("input", { type: "search", "aria-label": "Search the cells", placeholder: "Search the cells", oninput })
  const find = h("button", { class: "tool", onclick: () => findColumn(grid, find) }, icon("view_column"), "Find a column")
  const keys = iconButton("keyboard", "Keyboard shortcuts", () => showShortcuts(grid, keys))
  grid.narrowing = h("span", { class: "narrowing" })
  const hint = "Select a cell, and see where its value came from"
  grid.trace = h("button", { class: "tool trace", title: hint, onclick: () => traceCell(grid) }, icon("route"), "Trace the cell")
  return h("div", { class: "tools" }, h("label", {}, icon("search"), grid.search), find, grid.narrowing, grid.trace, keys)
}

function traceCell(grid) {
  const row = positionOf(grid, grid.cursor.row)
  if (row !== undefined) grid.act("trace", { row, column: grid.data.columns[grid.cursor.column].name })
}

function drawTools(grid) {
  const { tools, rows } = grid.data
  if (!tools) return
  if (!grid.search.matches(":focus")) grid.search.value = tools.search
  const { word, count, on } = tools.narrowing ?? {}
  const toggle = { class: "tool", "aria-pressed": String(on), onclick: () => grid.act("only", { on: !on }) }
  grid.narrowing.replaceChildren(
    word ? h("button", toggle, icon("filter_list"), `Only the ${number(count)} ${word} ${count === 1 ? "row" : "rows"}`) : "",
    rows < tools.rows ? h("span", { class: "muted" }, `Showing ${number(rows)} of ${number(tools.rows)}, in this view only`) : "",
  )
}
