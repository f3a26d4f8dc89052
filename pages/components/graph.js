const [WIDTH, HEIGHT, ACROSS, DOWN] = [210, 60, 300, 84]
const VERBS = { branchout: "branch out" }

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag)
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
  element.append(...children)
  return element
}

export default function ({ data, parentElement, setTriggerValue }) {
  const at = Object.fromEntries(data.nodes.map((node) => [node.id, { x: node.column * ACROSS, y: node.row * DOWN }]))

  function edge({ start, end, label }) {
    const [x1, y1, x2, y2] = [at[start].x + WIDTH, at[start].y + HEIGHT / 2, at[end].x - 2, at[end].y + HEIGHT / 2]
    const bend = x2 - (ACROSS - WIDTH)
    const line = svg("path", { d: `M${x1} ${y1}H${bend}C${bend + 55} ${y1} ${x2 - 55} ${y2} ${x2} ${y2}`, class: label ? "step" : "" })
    const tip = svg("path", { d: `M${x2 - 7} ${y2 - 4}l7 4l-7 4` })
    return svg("g", {}, line, tip, svg("text", { x: (bend + x2) / 2, y: (y1 + y2) / 2 - 6 }, VERBS[label] ?? label))
  }

  function node({ id, name, detail, problem, is_broken, link, icon: symbol }) {
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return
      event.preventDefault()
      setTriggerValue("open", link)
    }
    const style = `left:${at[id].x}px;top:${at[id].y}px;width:${WIDTH}px;height:${HEIGHT}px`
    const state = problem && (is_broken ? "broken" : "stale")
    const note = problem ? [icon(is_broken ? "error" : "warning"), is_broken ? " Broken" : ` ${problem}`] : detail
    return h("a", { class: state, href: link, onclick, style, title: problem ?? name }, icon(symbol), h("div", {}, h("b", {}, name), h("small", {}, note)))
  }

  const size = (axis, own) => Math.max(...Object.values(at).map((place) => place[axis])) + own + 4
  const [width, height] = [size("x", WIDTH), size("y", HEIGHT)]
  const lines = svg("svg", { width, height }, ...data.edges.map(edge))
  parentElement.querySelector(".root").replaceChildren(h("div", { class: "canvas" }, lines, data.nodes.map(node)))
}
