// The files that were added as sources. The browser keeps them, since the server does so only for a while.
import { call, query } from "../api.js";
import { check, unkept } from "../state.js";
import { createStore, del, entries, get, set } from "../vendor/idb-keyval.js";

export const PASTED = "Pasted evidence";
// No tab says when it is closed for good, so its files go when they have been left this long.
const KEPT_MILLISECONDS = 7 * 24 * 3600 * 1000;
const shelf = createStore("crossgloss", "files");
const held = new Map(), senders = new Map();
let sending = Promise.resolve();

const note = (key, upload) => (check.uploads = { ...check.uploads, [key]: upload });

function freeName(name) {
  const [, stem, suffixes] = name.match(/^(.+?)((?:\.[a-z]\w{0,7}){0,2})$/is);
  const isTaken = (tried) => tried === PASTED || check.files.some((file) => file.name === tried);
  let free = name;
  for (let copy = 2; isTaken(free); copy += 1) free = `${stem} (${copy})${suffixes}`;
  return free;
}

export function addFile(file, isFolder = false) {
  const added = { key: `${Date.now()}-${Math.random()}`, name: freeName(file.name), isFolder };
  check.files = [...check.files, added];
  held.set(added.key, isFolder ? Promise.resolve(null) : keep(added.key, file));
  upload(added);
}

// It is copied, since a file that changes on disk can no longer be read.
async function keep(key, file) {
  unkept.add(key);
  const copy = await file.arrayBuffer().then((bytes) => new Blob([bytes]), () => null);
  if (copy) await set(key, { file: copy, used: Date.now() }, shelf).then(() => unkept.delete(key), () => {});
  return copy;
}

export function removeFile({ key }) {
  check.files = check.files.filter((file) => file.key !== key);
  senders.get(key)?.abort();
  held.delete(key);
  unkept.delete(key);
  del(key, shelf).catch(() => {});
}

export function setEncoding(file, encoding) {
  check.files = check.files.map((each) => (each === file ? { ...file, encoding } : each));
  upload({ ...file, encoding });
}

export function upload({ key, name, encoding, isFolder }) {
  const controller = new AbortController();
  senders.get(key)?.abort();
  senders.set(key, controller);
  note(key, {});
  sending = sending.then(async () => {
    try {
      if (isFolder) throw new Error(`${name} is a folder; add the files that are in it.`);
      const file = await (held.get(key) ?? restored(key));
      if (!file) throw new Error(`the browser cannot read ${name}; remove it, and add it again.`);
      const { text, ...read } = await call(`/api/documents?${query({ name, encoding })}`, { file, signal: controller.signal });
      note(key, { read: { ...read, length: text.length } });
    } catch (error) {
      if (error.name !== "AbortError") note(key, { error });
    }
  });
}

async function restored(key) {
  const { file } = (await get(key, shelf).catch(() => null)) ?? {};
  if (file) set(key, { file, used: Date.now() }, shelf).catch(() => {});
  return file;
}

// Resolves when no file is on its way. With `again`, all are sent anew.
export async function uploaded(again = false) {
  for (const file of check.files) if (again || !check.uploads[file.key]) upload(file);
  for (let awaited; awaited !== sending; ) await (awaited = sending);
}

// What names a source to the server: its text, or the id of its upload.
export function sourceNamed(name) {
  const file = check.files.find((each) => each.name === name);
  return file ? { document: check.uploads[file.key].read?.id } : { text: check.pasted };
}

entries(shelf).then((found) => {
  const isLeft = ([key, { used }]) => used < Date.now() - KEPT_MILLISECONDS && !check.files.some((file) => file.key === key);
  for (const [key] of found.filter(isLeft)) del(key, shelf);
}, () => {});
