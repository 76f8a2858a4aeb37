"use strict";

// The page is whole without this script, which adds filters, copying and refresh.
const root = document.documentElement;
const byId = (id) => document.getElementById(id);
const cards = () => [...byId("diagnoses").children];
const menus = () => [...byId("filters").querySelectorAll("select")];

function applyFilters() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const chosen = menus().filter((menu) => menu.value);
  for (const card of cards()) {
    const text = card.textContent.toLowerCase();
    card.hidden = !chosen.every((menu) => card.dataset[menu.name] === menu.value) ||
      !words.every((word) => text.includes(word));
  }
  const shown = cards().filter((card) => !card.hidden).length;
  byId("notice").textContent = shown < cards().length ? `Showing ${shown} of ${cards().length}.` : "";
}

function openLinkedCard() {
  const card = cards().find((candidate) => "#" + candidate.id === location.hash);
  if (!card) return;
  card.hidden = false;
  card.open = true;
  card.querySelector("summary").focus();
}

async function copyCommand(button) {
  const command = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    // Browsers withhold the clipboard from plain HTTP, except on loopback.
    getSelection().selectAllChildren(command);
    button.textContent = "Selected";
  }
  setTimeout(() => { button.textContent = "Copy"; }, 2000);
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
  if (menu.selectedIndex < 0) menu.value = "";
  menu.hidden = fresh.hidden && !menu.value;
}

function merge(fresh) {
  document.title = fresh.title;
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
    byId("offline").hidden = false;
  }
  setTimeout(refresh, interval, interval);
}

root.classList.add("has-script");
byId("filters").addEventListener("input", applyFilters);
byId("theme").addEventListener("click", toggleTheme);
addEventListener("hashchange", openLinkedCard);
addEventListener("click", (event) => {
  if (event.target.matches(".copy")) copyCommand(event.target);
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("search") || byId("filters").hidden) return;
  event.preventDefault();
  byId("search").focus();
});
openLinkedCard();

const interval = Number(document.body.dataset.refresh);
if (interval > 0) setTimeout(refresh, interval, interval);
