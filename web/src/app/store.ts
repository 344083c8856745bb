import { useSyncExternalStore } from "react";

export interface Store<T> {
  get(): T;
  set(value: T): void;
  subscribe(listener: () => void): () => void;
}

export function createStore<T>(initial: T): Store<T> {
  const listeners = new Set<() => void>();
  let value = initial;
  return {
    get: () => value,
    set(next) {
      value = next;
      for (const listener of listeners) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** One of a few choices, which this browser remembers. */
export function createPreference<T extends string>(name: string, choices: T[], usual: T): Store<T> {
  const saved = globalThis.localStorage?.getItem(name);
  const store = createStore(choices.find((choice) => choice === saved) ?? usual);
  store.subscribe(() => localStorage.setItem(name, store.get()));
  return store;
}

export function useStore<T>(store: Store<T>): T {
  return useSyncExternalStore(store.subscribe, store.get, store.get);
}
