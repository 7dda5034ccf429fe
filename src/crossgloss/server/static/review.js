// Review: a list of entries, one of them open, and a key for everything.
import { capital, count, debounce, empty, failure, fill, h, isTyping, key, number, percent, toast, waiting } from "./dom.js";
import * as ask from "./review_dialogs.js";
import { entryCard, listItem } from "./review_entry.js";
import { Session } from "./review_session.js";

const FILTERS = {
  status: ["State", { open: "Open", accepted: "Accepted", rejected: "Rejected", "": "Any state" }],
  kind: ["Kind", { "": "Any kind", new: "New", known: "With a seed", name: "Names", phrase: "Phrases", noted: "With a note", offensive: "Offensive" }],
  sort: ["Order", { priority: "Frequent, likely", confidence: "Likeliest", doubt: "Least likely", frequency: "Most frequent", headword: "A to Z" }],
};
// When the page turns back to an entry, the keys already under way were meant for another.
const DEAF_MILLISECONDS = 700;

export function reviewScreen(server) {
  if (!server.drafts.length) {
    return empty("No draft is open", h("p", null, "Draft a dictionary, and name it when you start the server."),
      h("pre", null, "crossgloss dictionary draft --languages hu,en \\\n  --parallel hu-en.tmx -o hu-en.draft\ncrossgloss serve hu-en.draft"));
  }
  const options = (labels) => Object.entries(labels).map(([value, label]) => h("option", { value }, label));
  const select = (name, label, labels) => h("select", { name, "aria-label": label, onchange: () => load() }, options(labels));
  const parts = Object.fromEntries([["", "Any class"], ...server.parts_of_speech.map((pos) => [pos, capital(pos)])]);
  const searchSoon = debounce(() => load(), 150);
  const search = h("input", { name: "q", type: "search", maxlength: 200, placeholder: "Search (press /)", "aria-label": "Search the entries", autocomplete: "off", oninput: searchSoon });
  const filters = h("form.filters", { role: "search", onsubmit: leaveSearch }, search,
    Object.entries(FILTERS).map(([name, choice]) => select(name, ...choice)), select("pos", "Part of speech", parts));
  const drafts = select("draft", "Draft", Object.fromEntries(server.drafts.map((name) => [name, name])));
  const [list, matches] = [h("ol", { tabindex: 0, "aria-label": "Entries" }), h("p.hint")];
  const [done, problem, said] = [h(".done"), h("div"), h("p.unseen", { role: "status" })];
  const card = h("section.entry.panel", { tabindex: -1, "aria-label": "The entry" });
  const who = h("button.quiet", { onclick: () => run("w") });
  const items = new Map();
  let session, at = 0, chosen = 0, deafUntil = 0;

  const entry = () => session.entries[at];
  const candidate = () => entry()?.candidates[chosen];
  const onEntry = (action) => () => entry() && action(entry());
  const onCandidate = (action) => () => candidate() && action(entry(), candidate());
  const edit = (target) => (changes) => session.change(target, "edits", changes);
  const commands = {
    Enter: ["Accept, and go on", onEntry((now) => { if (candidate() && !now.headword_rejected) decide("accepted"); move(1); })],
    a: ["Accept", onCandidate(() => decide("accepted"))],
    r: ["Reject", onCandidate(() => { decide("rejected"); choose(chosen + 1); })],
    z: ["Withdraw the decision", onCandidate(() => decide("undecided"))],
    c: ["Correct", onCandidate((now, wrong) => ask.correction(now, wrong, edit(now)))],
    t: ["Add translation", onEntry((now) => ask.translation(now, edit(now)))],
    n: ["Note", onEntry((now) => ask.note(now, edit(now)))],
    e: ["Edit headword", onEntry((now) => ask.headword(now, server.parts_of_speech, edit(now)))],
    x: ["Reject headword", onEntry((now) => { write(now, "edits", { headword_rejected: !now.headword_rejected }); if (!now.headword_rejected) move(1); })],
    u: ["Undo", undo],
    ArrowDown: ["Next candidate", () => choose(chosen + 1)],
    ArrowUp: ["Previous candidate", () => choose(chosen - 1)],
    ArrowRight: ["Next entry", () => move(1)],
    ArrowLeft: ["Previous entry", () => move(-1)],
    "/": ["Search", () => search.select()],
    b: ["Accept above…", () => ask.bulk(session).then(report)],
    l: ["Learn from my decisions", () => ask.learning(session).then(report)],
    i: ["Import", () => ask.importing(session).then(report)],
    s: ["Export", () => ask.exporting(session, server.formats)],
    w: ["Change your name", () => ask.name(reviewer()).then(setReviewer)],
    "?": ["Keys", () => ask.keys(commands)],
  };
  const button = (name, style = "", label = commands[name][0]) =>
    h(`button${style}`, { "aria-keyshortcuts": name, onclick: () => run(name) }, label, key(name === "Enter" ? "↵" : name));

  function run(name) {
    if (card.offsetParent) card.focus({ preventScroll: true });
    commands[name][1]();
  }

  function onKey(event) {
    if (!root.offsetParent || document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") return card.focus();
    const isControl = event.target.matches("button, a, summary");
    if (isTyping(event) || (isControl && event.key === "Enter")) return;
    const name = { j: "ArrowRight", k: "ArrowLeft" }[event.key] ?? (event.key.length > 1 ? event.key : event.key.toLowerCase());
    // A key that is held down may move, but must not decide on entries that no one has seen.
    if ((event.repeat && !name.startsWith("Arrow")) || performance.now() < deafUntil) return;
    if (commands[name]) run(name);
    else if (/^[1-9]$/.test(name) && entry()?.candidates[name - 1]) choose(name - 1, "accepted");
    else return;
    event.preventDefault();
  }

  const reviewer = () => localStorage.getItem("crossgloss.reviewer") ?? server.reviewer;

  function setReviewer(name) {
    if (name) localStorage.setItem("crossgloss.reviewer", name);
    fill(who, reviewer() ? ["Reviewing as", h("bdi", null, reviewer())] : "Give your name");
    return reviewer();
  }

  async function named() {
    const name = reviewer() ?? setReviewer(await ask.name(""));
    if (!name) throw new Error("decisions are stored with a name; give yours first.");
    return name;
  }

  async function load() {
    searchSoon.cancel();
    const asked = Object.fromEntries(new FormData(filters));
    // Whoever looks a word up wants it in any state.
    filters.status.disabled = Boolean(asked.q.trim());
    asked.status = filters.status.disabled ? "" : filters.status.value;
    const before = session;
    session = new Session(drafts.value, asked, { named, onChange, before });
    [at, chosen] = [0, 0];
    items.clear();
    fill(problem);
    fill(list);
    show();
    await more();
    showCounts();
  }

  async function more() {
    const asking = session;
    try {
      const isFirst = !asking.entries.length;
      const added = await asking.more();
      if (asking !== session) return;
      list.append(...added.map(itemFor));
      fill(matches, count(session.total, "entry", "entries"));
      if (isFirst || at >= session.entries.length - added.length) open(at);
    } catch (error) {
      if (asking !== session) return;
      fill(problem, failure(error, load));
      if (!entry()) fill(card, empty("The entries could not be loaded"));
    }
  }

  function itemFor(shown) {
    const item = listItem(shown, () => { open(session.entries.indexOf(shown)); card.focus(); });
    item.ariaCurrent = shown === entry() || null;
    items.get(shown)?.replaceWith(item);
    items.set(shown, item);
    return item;
  }

  function onChange(changed, isOwn) {
    if (items.has(changed)) itemFor(changed);
    if (changed === entry()) show();
    if (!isOwn) return;
    fill(said, `Saved: ${changed.source}`);
    showCountsSoon();
  }

  const showCountsSoon = debounce(showCounts, 120);

  async function showCounts() {
    const found = await session.summary().catch(() => null);
    if (found?.name !== session.name) return;
    const { total, accepted, rejected } = found.counts;
    fill(done, h("p", null, h("b", null, number(accepted + rejected)), ` of ${number(total)} done`,
      h("span.hint", null, ` · ${number(accepted)} accepted, ${number(rejected)} rejected`)),
      h(".meter", { role: "img", "aria-label": `${percent((accepted + rejected) / (total || 1))} done` },
        h("i.accepted", { "--share": accepted / (total || 1) }), h("i.rejected", { "--share": rejected / (total || 1) })));
  }

  function open(index) {
    at = Math.max(0, Math.min(index, session.entries.length));
    chosen = Math.max(0, entry()?.candidates.findIndex((each) => each.decision !== "rejected") ?? 0);
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    show();
    if (entry()) {
      const item = items.get(entry());
      item.ariaCurrent = true;
      list.scrollTop = Math.min(item.offsetTop - 60, Math.max(list.scrollTop, item.offsetTop + 140 - list.clientHeight));
      fill(said, `${entry().source}: ${candidate()?.target ?? "no candidate"}`);
      session.refresh(entry(), () => !document.querySelector("dialog[open]"));
    }
    if (!session.isComplete && at > session.entries.length - 15) more();
  }

  const move = (step) => open(at + step);

  function choose(index, decision) {
    chosen = Math.max(0, Math.min(index, (entry()?.candidates.length ?? 1) - 1));
    show();
    card.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
    fill(said, candidate()?.target);
    if (decision) decide(decision);
  }

  function show() {
    const hadFocus = card.contains(document.activeElement);
    if (entry()) {
      chosen = Math.max(0, Math.min(chosen, entry().candidates.length - 1));
      fill(card, entryCard(entry(), chosen, choose), h("footer.row", null,
        button("Enter", ".primary", "Accept, next"), button("c"), button("t", "", "Add"), button("n"), button("e"),
        button("x", "", entry().headword_rejected ? "Restore headword" : undefined),
        h(".row.push", null,
          h("button.quiet", { "aria-label": "Previous entry", onclick: () => run("ArrowLeft") }, "←"),
          h("button.quiet", { "aria-label": "Next entry", onclick: () => run("ArrowRight") }, "→"))));
    } else if (!session.isComplete) fill(card, h(".empty", null, waiting("Loading the entries…")));
    else if (at) fill(card, empty("That was the last entry", h("p", null, "Go back, or choose other entries."), h(".row", null, button("u"), button("s"))));
    else fill(card, empty("No entry matches", h("p", null, "Change the search or the filters.")));
    if (hadFocus) card.focus({ preventScroll: true });
  }

  const decide = (decision) => write(entry(), "decisions", { target: candidate().target, decision });

  // The page goes on at once, but marks nothing until it is stored, and comes back if it was not.
  async function write(target, route, body) {
    fill(problem);
    try {
      await session.change(target, route, body);
    } catch (error) {
      fill(problem, failure(new Error(`not saved (${target.source}): ${error.message}`)));
      deafUntil = performance.now() + DEAF_MILLISECONDS;
      if (session.entries.includes(target)) open(session.entries.indexOf(target));
    }
  }

  async function undo() {
    try {
      const undone = await session.post("undo", {});
      if (undone.entries !== 1 || !undone.entry) return report(`Undid the changes to ${count(undone.entries, "entry", "entries")}.`);
      const shown = session.take(undone.entry, at);
      if (!items.has(shown)) list.insertBefore(itemFor(shown), list.children[at] ?? null);
      onChange(shown, true);
      open(session.entries.indexOf(shown));
      toast("Undid the last change to ", h("bdi", null, shown.source), ".");
    } catch (error) {
      fill(problem, failure(error));
    }
  }

  function report(outcome) {
    if (!outcome) return;
    toast(outcome);
    load();
  }

  function leaveSearch(event) {
    event.preventDefault();
    if (search.value !== session.filters.q) load();
    card.focus();
  }

  const root = h("div", null,
    h(".bar.row", null, server.drafts.length > 1 ? drafts : h("h2", null, server.drafts[0]), done,
      h(".row.push", null, ["u", "b", "l", "i", "s", "?"].map((name) => button(name, ".quiet")))),
    h(".desk", null,
      h("aside.panel", { "aria-label": "Search and list" }, filters, list, h("footer.row", null, matches, who)),
      h(".work", null, problem, card)),
    said);
  list.onscroll = () => list.scrollTop + 2 * list.clientHeight > list.scrollHeight && !session.isComplete && more();
  document.addEventListener("keydown", onKey);
  window.addEventListener("beforeunload", (event) => session.isSaving && event.preventDefault());
  setReviewer();
  load();
  return root;
}
