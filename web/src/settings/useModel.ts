import useSWR from "swr";
import { api, ok } from "../api/client";
import { language } from "../app/language";

export function useModel() {
  return useSWR(["model", language.get()], () => ok(api.GET("/api/model")));
}
