// The entries that one search has found so far, and the changes to them, sent in the order made.
import { call, download, query } from "./api.js";

const PAGE = 60;
// Pages overlap, since entries that others decide meanwhile leave the list and shift the rest.
const OVERLAP = 20;

export class Session {
  entries = [];
  total = 0;
  isComplete = false;
  #loading = null;
  #writes;

  constructor(name, filters, { named, onChange, before }) {
    Object.assign(this, { name, filters, named, onChange, path: `/api/drafts/${encodeURIComponent(name)}` });
    this.#writes = before?.#writes ?? { last: Promise.resolve(), pending: 0 };
  }

  get isSaving() {
    return this.#writes.pending > 0;
  }

  summary = () => call(this.path);

  // Resolves with the entries that were added. A call during another adds none.
  async more() {
    if (this.#loading) return this.#loading.then(() => []);
    return (this.#loading = this.#nextPage().finally(() => (this.#loading = null)));
  }

  async #nextPage() {
    await this.#writes.last;
    const { status } = this.filters;
    let offset = Math.max(0, this.entries.filter((entry) => !status || entry.status === status).length - OVERLAP);
    for (; ; offset += PAGE) {
      const page = await call(`${this.path}/entries?${query({ ...this.filters, offset, limit: PAGE })}`);
      const seen = new Set(this.entries.map(({ id }) => id));
      const added = page.entries.filter(({ id }) => !seen.has(id));
      this.total ||= page.total;
      this.isComplete = offset + PAGE >= page.total;
      this.entries.push(...added);
      if (added.length || this.isComplete) return added;
    }
  }

  // Updates an entry in the list, or else inserts it.
  take(found, index) {
    const entry = this.entries.find(({ id }) => id === found.id);
    if (!entry) this.entries.splice(index, 0, found);
    return Object.assign(entry ?? found, found);
  }

  // Shows what others have done to an entry, but never between a key and the change that it asks for.
  async refresh(entry, isIdle) {
    const found = await call(`${this.path}/entries/${entry.id}`).catch(() => null);
    if (found?.revision > entry.revision && !this.isSaving && isIdle()) this.onChange(Object.assign(entry, found), false);
  }

  change(entry, route, body) {
    const conflicts = entry.conflicts;
    return this.#inTurn(async (reviewer) => {
      if (entry.conflicts !== conflicts) throw new Error("someone else has changed it meanwhile; look at it again.");
      try {
        const stored = await call(`${this.path}/${route}`, { body: { ...body, source: entry.id, revision: entry.revision, reviewer } });
        this.onChange(Object.assign(entry, stored), true);
      } catch (error) {
        if (error.status === 409) this.onChange(Object.assign(entry, error.details.entry, { conflicts: (conflicts ?? 0) + 1 }), false);
        throw error;
      }
    });
  }

  post = (route, body) => this.#inTurn((reviewer) => call(`${this.path}/${route}`, { body: { ...body, reviewer } }));
  countAbove = (confidence, signal) => call(`${this.path}/accept-above`, { body: { confidence, dry_run: true }, signal });
  learn = () => this.#inTurn(() => call(`${this.path}/learn`, { method: "POST" }));
  importFile = (file) => this.#inTurn((reviewer) => call(`${this.path}/imports?${query({ reviewer })}`, { file }));

  async exportAs(options) {
    await this.#writes.last;
    await download(`${this.path}/export?${query(options)}`, `${this.name}.${options.format === "ifo" ? "zip" : options.format}`);
  }

  #inTurn(task) {
    const writes = this.#writes;
    const result = writes.last.then(this.named).then(task).finally(() => (writes.pending -= 1));
    writes.pending += 1;
    writes.last = result.catch(() => {});
    return result;
  }
}
