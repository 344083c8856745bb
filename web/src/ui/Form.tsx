import { type ComponentProps, type ReactNode, useId, useState } from "react";
import { t } from "../app/language";
import { Button } from "./Button";
import { Failure } from "./Loaded";

export type Fields = (name: string) => string;

interface FormProps {
  action: string;
  danger?: boolean;
  /** If it throws, the error is shown and what was typed stays. */
  onSubmit(field: Fields): unknown;
  onCancel?(): void;
  beside?: ReactNode;
  children?: ReactNode;
}

export function Form({ action, danger, onSubmit, onCancel, beside, children }: FormProps) {
  const [state, setState] = useState<{ busy?: boolean; error?: unknown }>({});
  async function submit(data: FormData) {
    setState({ busy: true });
    try {
      await onSubmit((name) => String(data.get(name) ?? "").trim());
      setState({});
    } catch (error) {
      setState({ error });
    }
  }
  return (
    <form
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (!state.busy) void submit(new FormData(event.currentTarget));
      }}
    >
      {children}
      {state.error ? <Failure error={state.error} /> : null}
      <div className="row">
        {onCancel && <Button onClick={onCancel}>{t("Cancel", "取消")}</Button>}
        <Button type="submit" className={danger ? "danger" : "primary"} aria-busy={state.busy}>
          {action}
        </Button>
        {beside}
      </div>
    </form>
  );
}

type FieldProps = ComponentProps<"input"> & { label: string; hint?: string; rows?: number };

export function Field({ label, hint, rows, ...rest }: FieldProps) {
  const id = useId();
  const described = { id, "aria-describedby": hint && `${id}-hint` };
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {rows ? (
        <textarea {...described} rows={rows} {...(rest as ComponentProps<"textarea">)} />
      ) : (
        <input {...described} {...rest} />
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: [NoInfer<T>, string][];
  onChange(value: NoInfer<T>): void;
}

export function Choice<T extends string>({ label, value, options, onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className="segments">
        {options.map(([option, text]) => (
          <label key={option}>
            <input
              type="radio"
              name={name}
              checked={option === value}
              onChange={() => onChange(option)}
            />
            {text}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
