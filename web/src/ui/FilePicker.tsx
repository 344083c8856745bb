import { type ReactNode, useRef } from "react";

interface Props {
  onFiles(files: File[]): void;
  children(pick: () => void): ReactNode;
}

export function FilePicker({ onFiles, children }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      {children(() => input.current?.click())}
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          target.value = ""; // so that the same file can be picked again
        }}
      />
    </>
  );
}
