import { type LucideIcon, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { refresh } from "../api/queries";
import { t } from "../app/language";
import { Button, IconButton } from "./Button";
import { type Fields, Form } from "./Form";

interface Props {
  label: string;
  icon: LucideIcon;
  /** The button shows its label, and not only its icon. */
  worded?: boolean;
  title?: string;
  action?: string;
  danger?: boolean;
  onSubmit(field: Fields): unknown;
  children?: ReactNode;
}

/** A button that opens a form in a dialog, for a change on the server. */
export function Ask(props: Props) {
  const [open, setOpen] = useState(false);
  const opener = { icon: props.icon, onClick: () => setOpen(true) };
  return (
    <>
      {props.worded ? (
        <Button {...opener}>{props.label}</Button>
      ) : (
        <IconButton {...opener} label={props.label} />
      )}
      {open && createPortal(<Dialog {...props} onClose={() => setOpen(false)} />, document.body)}
    </>
  );
}

export function AskToDelete(props: Omit<Props, "icon">) {
  return <Ask icon={Trash2} action={t("Delete", "删除")} danger {...props} />;
}

function Dialog({ onClose, ...props }: Props & { onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const close = () => dialog.current?.close();
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <h2 id={id}>{props.title ?? props.label}</h2>
      <Form
        action={props.action ?? t("Save", "保存")}
        danger={props.danger}
        onCancel={close}
        onSubmit={async (field) => {
          await props.onSubmit(field);
          close();
          refresh();
        }}
      >
        {props.children}
      </Form>
    </dialog>
  );
}
