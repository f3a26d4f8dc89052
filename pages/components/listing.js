export default function ({ data, parentElement, setTriggerValue }) {
  const send = (event) => setTriggerValue("event", event)

  function heading({ title, sort }) {
    const sorted = sort && sort === data.sort_by
    const label = [title, sorted && icon(data.descending ? "arrow_downward" : "arrow_upward")]
    const order = sorted && (data.descending ? "descending" : "ascending")
    return h("th", { "aria-sort": order }, sort ? h("button", { onclick: () => send({ sort }) }, label) : label)
  }

  function cell({ text, link, action, icon: name, note, tone }) {
    // A plain click stays inside the app; any other opens a tab, as a link does.
    const onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return
      event.preventDefault()
      send(link ? { link } : { action })
    }
    const content = link || action ? h("a", { href: link ?? "#", onclick }, text) : h("span", {}, text)
    return h("td", { class: tone }, name && icon(name), content, note && h("small", { class: "muted" }, note))
  }

  const head = h("thead", {}, h("tr", {}, data.headings.map(heading)))
  const body = h("tbody", {}, data.rows.map((row) => h("tr", {}, row.map(cell))))
  parentElement.querySelector(".root").replaceChildren(h("table", { "aria-label": data.label }, head, body))
}
