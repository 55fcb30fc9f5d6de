// Browser reads localStorage once, and from then on writes back all that it read after every
// action, which undoes what other tabs have saved since. This script runs before Browser does,
// and lets only a tab's own changes through.
"use strict";

(() => {
  const LISTS = ["documents", "folders"];
  const { getItem, setItem } = Storage.prototype;
  const seen = {}; // what this tab last read or wrote, by Browser's name for it
  let login;

  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const isObject = (value) => value?.constructor === Object;
  const changedKeys = (before, after) => Object.keys({ ...before, ...after }).filter((key) => !same(before[key], after[key]));

  // merge applies to stored what changed from before to after.
  function merge(before, after, stored) {
    if (![before, after, stored].every(isObject)) {
      return after;
    }
    return { ...stored, ...Object.fromEntries(changedKeys(before, after).map((key) => [key, merge(before[key], after[key], stored[key])])) };
  }

  function saveList(kind, before, after) {
    const ids = changedKeys(before, after);
    if (ids.length === 0) {
      return;
    }
    const items = favourites.read(kind);
    for (const id of ids) {
      const stored = items[id];
      items[id] = merge(before[id], after[id], stored);
      // Another tab changed the text too: keep both.
      if (stored && stored.content !== before[id]?.content && stored.content !== items[id]?.content) {
        const copy = { ...stored, id: crypto.randomUUID() };
        favourites.change(kind, copy.id, copy);
      }
      favourites.change(kind, id, items[id]);
    }
    favourites.write(kind, items);
    sync();
  }

  function noteLogin(connections) {
    const active = connections?.connectionsById?.[connections.activeConnection];
    if (active?.password && (active.password !== login?.password || active.host !== login?.host)) {
      login = active;
      sync();
    }
  }

  // What fails to reach the database stays here, and goes with the next change or login.
  function sync() {
    if (login) {
      favourites.sync(login).catch((error) => console.warn("stakegraph could not copy the favourites to the database:", error.message));
    }
  }

  const nameOf = (storage, key) => storage === localStorage && /^neo4j\.(\w+)$/.exec(key)?.[1];

  Storage.prototype.getItem = function (key) {
    const name = nameOf(this, key);
    let text = getItem.call(this, key);
    if (LISTS.includes(name)) {
      text = JSON.stringify(Object.values(favourites.read(name)));
    } else if (name === "connections") {
      text = sessionStorage["stakegraph.connections"] ?? text; // from setup.js
      delete sessionStorage["stakegraph.connections"];
    }
    if (name) {
      seen[name] = JSON.parse(text);
    }
    return text;
  };

  Storage.prototype.setItem = function (key, text) {
    const name = nameOf(this, key);
    if (!name) {
      return setItem.call(this, key, text);
    }
    const [before, after] = [seen[name], JSON.parse(text)];
    if (LISTS.includes(name)) {
      saveList(name, favourites.byID(before), favourites.byID(after));
    } else if (name === "connections" && !same(before, after)) {
      setItem.call(this, key, text); // whole, since parts of two logins are no login
      noteLogin(after);
    } else if (!same(before, after)) {
      setItem.call(this, key, JSON.stringify(merge(before ?? {}, after, JSON.parse(getItem.call(this, key)))));
    }
    seen[name] = after;
  };
})();
