"use strict";

// The page is whole without this script, which adds filters, copying and refresh.
const root = document.documentElement;
const byId = (id) => document.getElementById(id);
const cards = () => [...byId("diagnoses").children];
const menus = () => [...byId("filters").querySelectorAll("select")];

const controls = () => [byId("search"), ...menus()];
const shortKinds = {
  cj: "cronjob", cm: "configmap", deploy: "deployment", ds: "daemonset", hpa: "horizontalpodautoscaler", ing: "ingress",
  no: "node", ns: "namespace", po: "pod", pvc: "persistentvolumeclaim", rs: "replicaset", sts: "statefulset", svc: "service",
};

// names reports whether a word such as deploy/api or deployments.apps/api is one of a card's objects, or the start of one.
function names(card, word) {
  const [, typed, name] = word.match(/^([a-z]+)[a-z0-9.]*\/([^/]+)$/) ?? [];
  const kind = shortKinds[typed] ?? typed;
  return typed !== undefined && card.dataset.objects.toLowerCase().split(" ").some((object) => {
    const parts = object.split("/");
    return [parts[0], parts[0] + "s", parts[0] + "es"].includes(kind) && parts.at(-1).startsWith(name);
  });
}

function fits(card, menu) {
  const value = card.dataset[menu.name];
  return menu.name === "namespace" ? value.split(" ").includes(menu.value) : value === menu.value;
}

function applyFilters() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = menus().filter((menu) => menu.value);
  for (const card of cards()) {
    const text = words.length > 0 ? card.textContent.toLowerCase() : "";
    card.hidden = !chosen.every((menu) => fits(card, menu)) || !words.every((word) => text.includes(word) || names(card, word));
  }
  const shown = cards().filter((card) => !card.hidden).length;
  byId("notice").textContent = shown < cards().length ? `Showing ${shown} of ${cards().length}.` : "";
}

// remember keeps the filters in the address, to be passed on, and the rest of the view with this entry of the history.
function remember() {
  const address = new URL(location);
  address.search = new URLSearchParams(controls().filter((c) => c.value).map((c) => [c.name, c.value]));
  const open = cards().filter((card) => card.open).map((card) => card.id);
  history.replaceState({ open, top: scrollY }, "", address);
}

function restore() {
  const query = new URLSearchParams(location.search);
  for (const control of controls()) {
    const value = query.get(control.name) ?? "";
    // A team's bookmark must show nothing, and not everything, while that team is well.
    if (control.options && ![...control.options].some((option) => option.value === value)) control.add(new Option(value, value));
    control.value = value;
    if (value) control.hidden = byId("filters").hidden = false;
  }
  applyFilters();
  if (!history.state) return openLinkedCard();
  for (const card of cards()) card.open = history.state.open.includes(card.id);
  scrollTo(0, history.state.top);
}

function openLinkedCard() {
  const card = cards().find((candidate) => "#" + candidate.id === location.hash);
  byId("gone").hidden = Boolean(card) || !/^#[0-9a-f]{32}$/.test(location.hash);
  if (!card) return;
  card.hidden = false;
  card.open = true;
  card.querySelector("summary").focus();
}

async function copy(button, text, shown) {
  const label = button.dataset.label ??= button.textContent;
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  } catch {
    // Browsers withhold the clipboard from plain HTTP, except on loopback.
    button.textContent = shown();
  }
  setTimeout(() => { button.textContent = label; }, 2000);
}

function copyCommand(button) {
  const command = button.previousElementSibling;
  copy(button, command.textContent, () => { getSelection().selectAllChildren(command); return "Selected"; });
}

function copyLink(button) {
  const id = button.closest(".card").id;
  copy(button, new URL(location.pathname + "#" + id, location).href, () => { location.hash = id; return "It is in the address bar"; });
}

function toggleTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
}

// mergeCards leaves unchanged cards in place, so that a selection survives a refresh.
function mergeCards(freshCards) {
  const list = byId("diagnoses");
  const old = new Map(cards().map((card) => [card.id, card]));
  const merged = freshCards.map((fresh) => {
    const card = old.get(fresh.id);
    if (!card) return fresh;
    fresh.open = card.open;
    if (card.dataset.revision !== fresh.dataset.revision) return fresh;
    card.querySelector(".age").textContent = fresh.querySelector(".age").textContent;
    return card;
  });
  const focused = document.activeElement.closest(".card");
  const kept = new Set(merged);
  for (const card of old.values()) if (!kept.has(card)) card.remove();
  merged.forEach((card, i) => {
    if (list.children[i] !== card) list.insertBefore(card, list.children[i] ?? null);
  });
  if (focused && !focused.contains(document.activeElement)) byId(focused.id)?.querySelector("summary").focus();
}

function mergeMenu(menu, fresh) {
  if (menu === document.activeElement) return;
  const chosen = menu.value;
  menu.replaceChildren(...fresh.options);
  menu.value = chosen;
  if (menu.selectedIndex < 0) menu.add(new Option(chosen, chosen, false, true));
  menu.hidden = fresh.hidden && !menu.value;
}

function merge(fresh) {
  document.title = fresh.title;
  const unfolded = [...byId("gaps").querySelectorAll("details")].map((group) => group.open);
  fresh.querySelectorAll("#gaps details").forEach((group, i) => { group.open = unfolded[i] ?? group.open; });
  for (const id of ["summary", "blind", "gaps"]) {
    if (!byId(id).isEqualNode(fresh.getElementById(id))) byId(id).replaceWith(fresh.getElementById(id));
  }
  if (!fresh.getElementById("filters").hidden) byId("filters").hidden = false;
  fresh.querySelectorAll("#filters select").forEach((menu, i) => mergeMenu(menus()[i], menu));
  mergeCards([...fresh.getElementById("diagnoses").children]);
  applyFilters();
}

async function refresh(interval) {
  try {
    const response = await fetch(location.pathname, { cache: "no-store", signal: AbortSignal.timeout(30000) });
    if (!response.ok) throw new Error(response.statusText);
    merge(new DOMParser().parseFromString(await response.text(), "text/html"));
    byId("offline").hidden = true;
  } catch {
    if (byId("offline").hidden) document.title = "No answer · " + document.title;
    byId("offline").hidden = false;
  }
  setTimeout(refresh, interval, interval);
}

root.classList.add("has-script");
history.scrollRestoration = "manual";
byId("filters").addEventListener("input", () => { applyFilters(); remember(); });
addEventListener("scrollend", remember);
addEventListener("toggle", remember, true);
addEventListener("pageshow", (event) => { if (event.persisted) restore(); });
addEventListener("popstate", restore);
byId("theme").addEventListener("click", toggleTheme);
addEventListener("hashchange", openLinkedCard);
addEventListener("click", (event) => {
  if (event.target.matches(".copy")) copyCommand(event.target);
  if (event.target.matches(".link")) copyLink(event.target);
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("search") || byId("filters").hidden) return;
  event.preventDefault();
  byId("search").focus();
});
restore();

const interval = Number(document.body.dataset.refresh);
if (interval > 0) setTimeout(refresh, interval, interval);
