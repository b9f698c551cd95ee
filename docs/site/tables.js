// On a phone, site.css shows a table that does not fit as a list. Each cell then needs its column's heading.
addEventListener("DOMContentLoaded", () => {
  for (const table of document.querySelectorAll("article table")) {
    if (!table.tHead || table.offsetWidth <= table.parentElement.clientWidth) continue;
    const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
    for (const cell of table.querySelectorAll("td")) cell.dataset.label = headings[cell.cellIndex];
    table.classList.add("too-wide");
  }
});
