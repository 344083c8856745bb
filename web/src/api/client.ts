import createClient, { createQuerySerializer } from "openapi-fetch";
import { language, t } from "../app/language";
import { createStore } from "../app/store";
import type { paths } from "./schema";
import { resetPage, signInId } from "./signIn";

const serialize = createQuerySerializer();

/** Every request names the page's language, so that a refusal comes back in it. */
export const queryOf = (query: object = {}) =>
  serialize({ ...query, language: language.get(), sign_in: signInId });

export const api = createClient<paths>({ querySerializer: queryOf });
export const needsSignIn = createStore(false);

let clockAhead = 0;
let hasLoadedData = false;

/** A mock exam ends by the server's clock, which the learner's may be far from. */
export const serverNow = () => Date.now() - clockAhead;

export class ApiError extends Error {
  /** HTTP's, or 0 where nothing answered. */
  readonly status: number;

  constructor(status: number, problem?: unknown) {
    super(describe(status, problem));
    this.status = status;
    if (status === 401) requireSignIn();
  }
}

function requireSignIn(): void {
  needsSignIn.set(true);
  sessionStorage.clear();
  if (hasLoadedData) resetPage();
}

function describe(status: number, problem: unknown): string {
  if (problem && typeof problem === "object" && "detail" in problem) return String(problem.detail);
  if (status)
    return t(`The server answered ${status}. Try again.`, `服务器返回 ${status}，请重试。`);
  return t("The server cannot be reached. Is it running?", "连不上服务器，请确认它仍在运行。");
}

type Answer<T> = { data?: T; error?: unknown; response: Response };

/** The data of a request that succeeded. Any other throws an ApiError. */
export async function ok<T>(request: Promise<Answer<T>>): Promise<T> {
  const { data, error, response } = await request.catch(() => {
    throw new ApiError(0);
  });
  clockAhead = Date.now() - Date.parse(response.headers.get("date") ?? "") || 0;
  if (!response.ok) throw new ApiError(response.status, error);
  hasLoadedData = true;
  return data as T;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function isMissing(error: unknown): boolean {
  return error instanceof ApiError && error.status === 404;
}

/** `crypto.randomUUID` is missing on plain HTTP, as on a classroom's network. */
export function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(12));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function socketAddress(path: string): string {
  return `${location.origin.replace("http", "ws")}${path}?${queryOf()}`;
}
