import { ApiError, api, ok, queryOf } from "./client";
import type { operations } from "./schema";
import type { Shapes } from "./types";

type Export = operations["export"]["parameters"];
export type ExportForm = Export["path"]["form"];

/** Fetched first, so that a refusal shows as a message and is not saved as the file. */
export async function download(form: ExportForm, query: Export["query"] = {}): Promise<void> {
  const params = { path: { form }, query };
  const request = api.GET("/api/export/{form}", { params, parseAs: "blob" });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await ok(request));
  const disposition = (await request).response.headers.get("content-disposition") ?? "";
  link.download = decodeURIComponent(disposition.replace(/^.*?''/, ""));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export async function uploadDocument(
  file: File,
  password: string | undefined,
  onProgress: (sent: number) => void,
): Promise<Shapes["Upload"] | undefined> {
  const form = { password, files: file };
  return (await post<Shapes["Upload"][]>("/api/documents", form, onProgress))[0];
}

export function importDeck(file: File): Promise<Shapes["Imported"]> {
  return post("/api/import", { file });
}

/** Only XMLHttpRequest tells how much of a body has been sent. */
function post<T>(
  path: string,
  fields: Record<string, File | string | undefined>,
  onProgress?: (sent: number) => void,
): Promise<T> {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) if (value) form.append(name, value);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `${path}?${queryOf()}`);
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress?.(event.loaded / event.total);
    request.onerror = () => reject(new ApiError(0));
    request.onload = () =>
      request.status === 200
        ? resolve(request.response)
        : reject(new ApiError(request.status, request.response));
    request.send(form);
  });
}
