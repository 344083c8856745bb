import "./styles/base.css";
import "./styles/controls.css";
import "./styles/states.css";
import "./styles/shell.css";
import "./styles/print.css";
import { createRoot } from "react-dom/client";
import { bindPageToSignIn } from "./api/signIn";
import { App } from "./app/App";
import { applyTheme, theme } from "./app/theme";

bindPageToSignIn();
applyTheme();
theme.subscribe(applyTheme);
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
