// Draws the figures that the page carries as JSON.
(() => {
  const figures = JSON.parse(document.getElementById("charts-data").textContent);
  const family = getComputedStyle(document.body).fontFamily;
  // The buttons are named one by one, so that no release of plotly adds one that goes online.
  const config = { responsive: true, displaylogo: false, modeBarButtons: [["zoom2d", "pan2d", "resetScale2d", "toImage"]] };

  // Pointing at a node of the map draws its links over the others. A click on a keyword searches the predictions.
  function enliven(map) {
    const highlights = map.data.flatMap((trace, place) => (trace.meta?.links ? [[place, trace.meta.links]] : []));
    const highlight = (node) => {
      const along = (axis) =>
        highlights.map(([, links]) =>
          links.filter((link) => link.ends.includes(node)).flatMap((link) => [...link[axis], null]),
        );
      Plotly.restyle(map, { x: along("x"), y: along("y") }, highlights.map(([place]) => place));
    };
    let current = null;
    map.on("plotly_hover", ({ points: [point] }) => {
      if (point.customdata && point.id !== current) highlight((current = point.id));
    });
    map.on("plotly_click", ({ points: [point] }) => {
      const search = document.getElementById("search");
      if (!search || !point.data.meta?.searchable) return;
      search.value = `"${point.customdata}"`;
      search.dispatchEvent(new Event("input"));
      document.getElementById("predictions").scrollIntoView();
    });
  }

  for (const [name, { data, layout }] of Object.entries(figures)) {
    layout.font = { family, size: 12, color: "#1c2733" };
    const drawn = Plotly.newPlot(`chart-${name}`, data, layout, { ...config, displayModeBar: name === "map" });
    if (name === "map") drawn.then(enliven);
  }
})();
