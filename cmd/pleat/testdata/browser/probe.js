// Looks at each page, which is in a frame as narrow as a phone, and reports as JSON.
"use strict";

function luminance(colour) {
  const [r, g, b] = colour.match(/[\d.]+/g).map(c => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

function background(e) {
  const colour = getComputedStyle(e).backgroundColor;
  return colour === "rgba(0, 0, 0, 0)" ? background(e.parentElement) : colour;
}

// As the Web Content Accessibility Guidelines define it.
function contrast(e) {
  const both = [getComputedStyle(e)[e.ownerSVGElement ? "fill" : "color"], background(e)].map(luminance);
  return (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
}

// Reports whether an element reaches beyond either side of the frame.
function outside(e) {
  const { left, right } = e.getBoundingClientRect();
  return left < 0 || right > e.ownerDocument.documentElement.clientWidth;
}

// Opens what matches, and whatever that brings to light.
function open(page, pattern) {
  for (let closed; (closed = [...page.querySelectorAll("details:not([open])")].filter(d => pattern.test(d.firstChild.textContent))).length;) {
    for (const details of closed) {
      details.firstChild.click();
      details.dispatchEvent(new Event("toggle")); // the browser's own comes only later
    }
  }
}

function probe(frame) {
  const page = frame.contentDocument, all = selector => [...page.querySelectorAll(selector)];
  const texts = selector => all(selector).map(e => e.textContent.trim());
  const elements = all("body *").length;
  all(".proof > details[open]").forEach(obligation => obligation.remove()); // so that each lemma is there once
  open(page, new RegExp(frame.dataset.open));
  const written = all("body *:not(script)").filter(e => [...e.childNodes].some(n => n.nodeType === Node.TEXT_NODE && n.data.trim()));
  return {
    elements,
    dark: luminance(background(page.body)) < 0.5,
    contrast: Math.min(...written.map(contrast)),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    loaded: frame.contentWindow.performance.getEntriesByType("resource").length + all("[src], link, iframe, object").length,
    scripts: all("script").length,
    brokenLinks: all("a").map(a => a.getAttribute("href")).filter(href => !page.getElementById(href.slice(1))),
    linked: all(".proof a").map(a => page.getElementById(a.getAttribute("href").slice(1))?.textContent),
    hidden: all(".source li, .chart text").filter(outside).map(e => e.textContent),
    headings: texts("h2"),
    rows: all(".run tr").map(row => [...row.cells].map(cell => cell.textContent.trim()).join("|")),
    marks: texts("mark"),
    loop: texts(".loop .number"),
    steps: texts(".proof b"),
  };
}

addEventListener("load", () => {
  const reports = Object.fromEntries([...document.querySelectorAll("iframe")].map(frame => [frame.name, probe(frame)]));
  document.body.replaceChildren(Object.assign(document.createElement("output"), { textContent: JSON.stringify(reports) }));
});
