import type { KeyboardEvent } from "react";

/** Enter that picks a candidate in an input method is no Enter. Safari tells only by code 229. */
export function isSendKey({ key, shiftKey, nativeEvent }: KeyboardEvent): boolean {
  return key === "Enter" && !shiftKey && !nativeEvent.isComposing && nativeEvent.keyCode !== 229;
}
