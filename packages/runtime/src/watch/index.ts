export { runToEnd, watcherOf } from "../follow.js";
export { isApiPromise } from "./api-promise.js";
export { isAsyncIterator, watchIterable } from "./iterable.js";
export { fieldOf, ownFields, replaceMethod } from "./members.js";
export { endWith, isPromiseLike } from "./promise.js";
export { watchStream } from "./stream.js";
export type { Method, PromiseWatcher, Watcher } from "./watcher.js";
export { readAhead } from "./web.js";
