// Shows the view that the address names: #report=ID, or the overview with its filters.
const reportsById = new Map(run.reports.map((report) => [report.id, report]));
const pageTitle = document.title;
const overview = { address: "#", scroll: 0, isShown: true };

function showView() {
  const parameters = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const isOnlyOne = run.reports.length === 1;
  const report = reportsById.get(parameters.report) ?? (isOnlyOne ? run.reports[0] : null);
  for (const part of document.querySelectorAll("[data-overview]")) part.hidden = Boolean(report) && !isOnlyOne;
  document.title = report ? `${report.title} · ${pageTitle}` : pageTitle;
  if (report) {
    showIncident(report, overview.address);
    if (!isOnlyOne) scrollTo(0, 0);
  } else {
    const [focused, position] = [document.activeElement.getAttribute("aria-label"), overview.isShown ? scrollY : overview.scroll];
    const isMissing = "report" in parameters;
    showOverview(isMissing ? {} : Object.fromEntries(Object.entries(parameters).filter(([, value]) => value)));
    if (isMissing) app.prepend(h("p.notice", null, `This run has no report “${parameters.report}”.`));
    [...app.querySelectorAll("select")].find((select) => select.getAttribute("aria-label") === focused)?.focus();
    scrollTo(0, position);
  }
  overview.isShown = !report;
}

addEventListener("hashchange", ({ oldURL }) => {
  // An address with no parameters, such as #section-1, is a place on the page as it stands.
  if (overview.isShown && /^#[^=]+$/.test(location.hash)) return;
  if (overview.isShown) Object.assign(overview, { address: new URL(oldURL).hash || "#", scroll: scrollY });
  showView();
  if (!overview.isShown) app.querySelector("h1").focus({ preventScroll: true });
});

addEventListener("beforeprint", () => {
  for (const more of app.querySelectorAll("button.more")) more.click();
  for (const details of app.querySelectorAll("details")) {
    details.draw?.();
    details.open = true;
  }
});

addEventListener("keydown", ({ key }) => {
  if (key === "Escape") app.querySelector(".evidence:not([hidden]) button")?.click();
});

history.scrollRestoration = "manual";
showView();
