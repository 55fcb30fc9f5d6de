// The user's favourites and folders, which Browser calls "documents" and "folders".
//
// Browser stores each as one list, which any tab overwrites whole, under an address that changes
// when its port is taken. So each item that the user changed also gets a record of its own, here
// and in the database. A record is {at, item}: a time, and the item or null for a deleted one. The later record wins.
"use strict";

const favourites = (() => {
  const PREFIX = "stakegraph.favourite.";
  const FOUND = 0; // the time of an item that was saved by a tab without these scripts

  // Storage is read by property, because tabs.js replaces its methods.
  const parse = (key) => JSON.parse(localStorage[key] ?? "null");
  const recordOf = (key) => parse(PREFIX + key);
  const setRecord = (key, record) => (localStorage[PREFIX + key] = JSON.stringify(record));
  const recordKeys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));

  // byID leaves out Browser's own samples, which it adds again at each start.
  const byID = (list) => Object.fromEntries((list ?? []).filter((item) => !item.isStatic).map((item) => [item.id, item]));

  // read returns the items of a kind by id: Browser's list, with the records applied.
  function read(kind) {
    const items = byID(parse("neo4j." + kind));
    for (const key of recordKeys().filter((key) => key.startsWith(kind + "/"))) {
      const id = key.slice(kind.length + 1);
      const { at, item } = recordOf(key);
      if (!item) {
        delete items[id];
      } else if (at !== FOUND || !items[id]) {
        items[id] = item;
      }
    }
    return items;
  }

  function write(kind, items) {
    localStorage["neo4j." + kind] = JSON.stringify(Object.values(items).filter(Boolean));
  }

  const isChanged = (kind, id) => recordOf(`${kind}/${id}`) !== null;

  // change records that the user changed an item, or deleted it if there is none.
  function change(kind, id, item) {
    const former = recordOf(`${kind}/${id}`);
    if (item || former) {
      setRecord(`${kind}/${id}`, { at: Math.max(Date.now(), (former?.at ?? 0) + 1), item: item ?? null });
    }
  }

  // adopt records an item of the user's that was found in Browser's list.
  function adopt(kind, item) {
    if (!recordOf(`${kind}/${item.id}`)?.at) {
      setRecord(`${kind}/${item.id}`, { at: FOUND, item });
    }
  }

  async function query(login, statement, parameters) {
    const response = await fetch("/db/neo4j/query/v2", {
      method: "POST",
      signal: AbortSignal.timeout(60_000), // other tabs wait for this one
      credentials: "omit", // or a wrong password would bring up a dialogue
      headers: { "Content-Type": "application/json", Authorization: "Basic " + btoa(login.username + ":" + login.password) },
      body: JSON.stringify({ statement, parameters }),
    });
    const answer = await response.json();
    if (answer.errors) {
      throw new Error(answer.errors[0].message);
    }
    return answer.data.values;
  }

  // exchange leaves the later of each record both here and in the database.
  async function exchange(login) {
    // By now another program may have this page's port, or the tab may be connected to another server.
    const server = await (await fetch("/", { headers: { Accept: "application/json" }, cache: "no-store" })).json();
    const address = (uri) => uri?.split("//")[1];
    if (address(server.bolt_direct) !== address(login.host)) {
      throw new Error("the server at this address is not the one that the login is for");
    }
    const theirs = new Map(await query(login, "MATCH (f:BrowserFavourite {stakegraph: true}) RETURN f.key, f.record ORDER BY f.at", {}));
    for (const [key, text] of theirs) {
      if (JSON.parse(text).at > (recordOf(key)?.at ?? -1)) {
        localStorage[PREFIX + key] = text;
      }
    }
    const records = recordKeys()
      .map((key) => ({ key, at: recordOf(key).at, record: localStorage[PREFIX + key] }))
      .filter(({ key, record }) => record !== theirs.get(key));
    if (records.length > 0) {
      await query(login, "UNWIND $records AS r MERGE (f:BrowserFavourite {stakegraph: true, key: r.key}) WITH f, r WHERE coalesce(f.at, 0) <= r.at SET f.at = r.at, f.record = r.record", { records });
    }
  }

  // One tab at a time, so that two do not create a node each for one record.
  const sync = (login) => navigator.locks.request("stakegraph", () => exchange(login));

  return { byID, read, write, isChanged, change, adopt, sync };
})();
