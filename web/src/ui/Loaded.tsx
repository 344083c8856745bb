import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { messageOf } from "../api/client";
import { t } from "../app/language";
import { Button } from "./Button";

interface Query<T> {
  data: T | undefined;
  error: unknown;
  mutate(): unknown;
  more?: () => void;
}

export function Loaded<T>({ query, children }: { query: Query<T>; children(data: T): ReactNode }) {
  return (
    <>
      {query.error ? <Failure error={query.error} retry={() => query.mutate()} /> : null}
      {query.data === undefined ? !query.error && <Loading /> : children(query.data)}
      {query.more && (
        <Button className="quiet more" onClick={query.more}>
          {t("Show more", "显示更多")}
        </Button>
      )}
    </>
  );
}

export function Loading() {
  return (
    <div className="loading" role="status" aria-label={t("Loading", "加载中")}>
      <i />
      <i />
      <i />
    </div>
  );
}

export function Failure({
  error,
  retry,
  children,
}: {
  error: unknown;
  retry?: () => unknown;
  children?: ReactNode;
}) {
  return (
    <div className="failure" role="alert">
      <CircleAlert />
      <span>{messageOf(error)}</span>
      {retry && <Button onClick={retry}>{t("Try again", "重试")}</Button>}
      {children}
    </div>
  );
}

export function Empty(props: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <props.icon />
      <p className="empty-title">{props.title}</p>
      {props.children}
    </div>
  );
}
