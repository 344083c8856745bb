import { Brain, Layers, LibraryBig, Settings2, SquarePen, Sun } from "lucide-react";
import { useQueueLength } from "../api/queries";
import { SessionList } from "../chat/SessionList";
import { t } from "./language";
import { Link } from "./navigation";

export function Sidebar({ screen, session }: { screen: string; session: string | null }) {
  const due = useQueueLength().data;
  const place = (name: string, Icon: typeof Sun, label: string, count?: number) => (
    <Link
      className="place"
      href={name ? `/app/${name}` : "/app"}
      aria-current={screen === name ? "page" : undefined}
    >
      <Icon />
      {label}
      {count ? <span className="count">{count}</span> : null}
    </Link>
  );
  return (
    <nav className="sidebar" aria-label={t("Main", "主导航")}>
      <span className="wordmark">
        <img src="/app/icon.svg" alt="" width={22} height={22} />
        tutorgraph
      </span>
      {place("", SquarePen, t("New session", "新会话"))}
      {place("today", Sun, t("Today", "今天"), due)}
      {place("library", LibraryBig, t("Library", "资料库"))}
      {place("cards", Layers, t("Cards", "卡片"))}
      <SessionList current={session} />
      {place("knows", Brain, t("What the tutor knows", "导师了解的你"))}
      {place("settings", Settings2, t("Settings", "设置"))}
    </nav>
  );
}
