// Neo4j Browser keeps its login, favourites and style in localStorage. This page has the
// same origin, so it can fill them in and then hand over.
"use strict";

const FOLDER = "stakegraph";

function update(key, change) {
  const stored = JSON.parse(localStorage.getItem("neo4j." + key));
  localStorage.setItem("neo4j." + key, JSON.stringify(change(stored)));
}

// The user's own favourites stay, and so do their changes to a style that was set up before.
function install(session) {
  const ours = (item) => String(item.id).startsWith(FOLDER);
  update("folders", (folders) => [...(folders ?? []).filter((f) => !ours(f)), { id: FOLDER, name: FOLDER }]);
  update("documents", (documents) => [
    ...(documents ?? []).filter((d) => !ours(d)),
    ...Object.entries(session.favourites).map(([name, content]) => ({ id: FOLDER + "-" + name, folder: FOLDER, content })),
  ]);
  const styled = localStorage.getItem("stakegraph.styled");
  update("grass", (style) => (styled ? { ...session.style, ...style } : { ...style, ...session.style }));
  localStorage.setItem("stakegraph.styled", "true");
  update("settings", (settings) => ({
    ...settings,
    initCmd: ":play " + new URL("guide.html", location.href),
    autoComplete: false,
    allowCrashReports: false,
    allowUserStats: false,
  }));
  update("udc", (notices) => ({ ...notices, consentBannerShownCount: 5 }));

  const id = "$$discovery";
  const login = { id, host: session.host, username: session.username, password: session.password, authenticationMethod: "NATIVE", authEnabled: true };
  update("connections", () => ({ allConnectionIds: [id], connectionsById: { [id]: login }, activeConnection: null, connectionState: 0 }));
}

async function main() {
  const response = await fetch(encodeURIComponent(location.hash.slice(1)) + ".json", { cache: "no-store" });
  if (!response.ok) {
    throw new Error('This address has expired. Run "stakegraph browse" for a new one.');
  }
  install(await response.json());
  location.replace("../");
}

main().catch((error) => {
  document.getElementById("status").textContent = error.message;
});
