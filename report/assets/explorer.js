// One network of the report: what is shown of it, what is selected, and the controls for both.

class Explorer {
  constructor(container, drawing, profiles) {
    Object.assign(this, { drawing, profiles }, networkOf(drawing, profiles));
    this.panel = container.querySelector(".panel");
    this.search = container.querySelector("input");
    this.canvas = new NetworkCanvas(container.querySelector("canvas"), (node) => this.select(node));

    this.search.oninput = () => this.select();
    this.search.onkeydown = ({ key, isComposing }) => {
      const [best] = key === "Enter" && !isComposing ? this.matches() : [];
      if (best) this.select(best, true);
    };
    for (const button of container.querySelectorAll("[data-zoom]")) {
      const factor = Number(button.dataset.zoom);
      button.onclick = () => (factor ? this.canvas.zoomBy(factor) : this.canvas.fit());
    }
    this.offerSubsystems();
    this.isolate();
    // From afar, a thousand pairs of controller and company are only confetti. The largest groups are in the middle.
    if (drawing.communities.length === 0) this.canvas.centreOn({ x: 0, y: 0 }, Math.max(this.canvas.fitted, 2 * READING_UNIT));
  }

  /** Links of a validated network may say in which subsystem they have the most evidence. */
  offerSubsystems() {
    const property = this.drawing.properties.find(({ name }) => name === "subsystem");
    if (!property) return;
    property.values.forEach((degree, i) => (this.links[property.rows?.[i] ?? i].subsystem = degree));
    const options = [...Map.groupBy(property.values, (degree) => degree)]
      .sort(([a], [b]) => a - b)
      .map(([degree, links]) => element("option", { value: degree }, `Subsystem of degree ${degree} (${readable(links.length)})`));
    this.subsystem = element("select", { ariaLabel: "Subsystem", onchange: () => this.isolate() }, element("option", { value: "" }, "All subsystems"), ...options);
    this.search.after(this.subsystem);
  }

  /** Shows one community alone, or without one the whole network, within the chosen subsystem. */
  isolate(group) {
    const subsystem = this.subsystem?.value;
    const inside = (node) => !group || node.group === group;
    const links = this.links.filter((link) => inside(link.from) && inside(link.to) && (!subsystem || String(link.subsystem) === subsystem));
    if (subsystem && links.length === 0) {
      this.subsystem.value = "";
      return this.isolate(group);
    }
    this.group = group;
    this.shown = new Set(subsystem ? links.flatMap(({ from, to }) => [from, to]) : this.nodes.filter(inside));
    this.search.value = "";
    this.canvas.show([...this.shown], links);
    this.describe();
  }

  /** Selects a node, or without one clears the selection. To approach it is to bring it into view. */
  select(node, approach) {
    if (node && !this.shown.has(node)) {
      if (this.subsystem) this.subsystem.value = "";
      this.isolate();
    }
    if (node !== this.canvas.selected || approach) this.canvas.select(node, approach);
    this.describe(node);
  }

  describe(node) {
    let content;
    if (node) content = detailsPanel(this, node);
    else if (this.search.value.trim()) content = matchesPanel(this, this.matches());
    else if (this.group) content = membersPanel(this, this.group, this.canvas.nodes);
    else {
      const present = new Set(this.canvas.discs.map((disc) => disc.group));
      content = communitiesPanel(this, this.groups.filter((group) => present.has(group)));
    }
    this.panel.replaceChildren(...content);
    this.panel.scrollTop = 0;
  }

  /** Returns the nodes whose name or code has the text sought: exact matches, then the best linked. */
  matches() {
    const fold = (text) => text.normalize("NFKC").toLowerCase().replace(/\s/g, "");
    const sought = fold(this.search.value);
    const found = this.nodes.filter((node) => sought && (node.keys ??= [fold(node.name), fold(node.code)]).some((key) => key.includes(sought)));
    return found.sort((a, b) => b.keys.includes(sought) - a.keys.includes(sought) || b.degree - a.degree);
  }
}

/** Turns a drawing's columns into nodes, links and groups. */
function networkOf(drawing, profiles) {
  const groups = drawing.communities.map((community) => ({ ...community }));
  const typical = drawing.degrees.toSorted((a, b) => a - b)[drawing.degrees.length >> 1];
  const nodes = drawing.nodes.map((profile, index) => ({
    index,
    profile,
    name: profiles.names[profile],
    code: profiles.codes[profile],
    degree: drawing.degrees[index],
    radius: Math.min(3, Math.max(0.25, 0.38 * (drawing.degrees[index] / typical) ** 0.3)),
    group: groups[drawing.community[index]],
  }));
  const links = drawing.from.map((from, index) => ({ index, from: nodes[from], to: nodes[drawing.to[index]] }));

  for (const group of groupRemainder(nodes, links)) groups.push(group);
  groups.forEach((group, i) => Object.assign(group, { colour: colour(i), pale: colour(i) + "80" }));
  for (const node of nodes) node.colour = drawing.directed && !node.code ? node.group.pale : node.group.colour;
  return { nodes, links, groups };
}

/** Groups the nodes that have no community by connection. A group is named after a node that nothing points to, if it has one. */
function groupRemainder(nodes, links) {
  const parent = range(nodes.length);
  const root = (i) => {
    while (parent[i] !== i) i = parent[i] = parent[parent[i]];
    return i;
  };
  for (const { from, to } of links) {
    if (!from.group && !to.group) parent[root(to.index)] = root(from.index);
  }
  const pointedTo = new Set(links.map((link) => link.to));
  const parts = [...Map.groupBy(nodes.filter((node) => !node.group), (node) => root(node.index)).values()];
  return parts
    .sort((a, b) => b.length - a.length)
    .map((members) => {
      members.sort((a, b) => pointedTo.has(a) - pointedTo.has(b) || b.degree - a.degree);
      const group = { name: members[0].name, size: members.length };
      for (const node of members) node.group = group;
      return group;
    });
}
