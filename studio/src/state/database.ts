// The files in IndexedDB. A comparison and its write share a transaction, so no other tab can come
// between them. `localStorage` promises no such thing.

import { type IDBPObjectStore, openDB } from "idb";
import { type SavedFile, covers, fromRecord, toRecord } from "./file";

type Store<Mode extends IDBTransactionMode> = IDBPObjectStore<unknown, ["files"], "files", Mode>;

/** Connects afresh each time, since a browser may cut off a connection that is kept. */
async function transact<Mode extends IDBTransactionMode, T>(
  mode: Mode,
  work: (store: Store<Mode>) => Promise<T>,
): Promise<T> {
  const database = await openDB("outwit-studio", 1, {
    upgrade: (empty) => void empty.createObjectStore("files", { keyPath: "id" }),
  });
  try {
    const { store, done } = database.transaction("files", mode, { durability: "strict" });
    const [result] = await Promise.all([work(store), done]);
    return result;
  } finally {
    database.close();
  }
}

/** The files with these ids, or else all. */
export function read(ids?: string[]): Promise<SavedFile[]> {
  return transact("readonly", async (store) => {
    const records = await (ids ? Promise.all(ids.map((id) => store.get(id))) : store.getAll());
    return records.flatMap((record) => fromRecord(record) ?? []);
  });
}

/** On a conflict, the database has changes that this version lacks, and nothing is written. */
export function write(file: SavedFile): Promise<"added" | "updated" | "conflict"> {
  return transact("readwrite", async (store) => {
    const record: unknown = await store.get(file.id);
    const old = fromRecord(record);
    if (old && covers(old, file)) return "updated";
    if (record !== undefined && !(old && covers(file, old))) return "conflict";
    await store.put(toRecord(file));
    return old ? "updated" : "added";
  });
}

/** Tells whether the file is gone. It stays if it has changes that this version lacks. */
export function remove(file: SavedFile): Promise<boolean> {
  return transact("readwrite", async (store) => {
    const old = fromRecord(await store.get(file.id));
    if (old && !covers(file, old)) return false;
    if (old) await store.delete(file.id);
    return true;
  });
}
