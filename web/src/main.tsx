import { render } from "preact";
import { App } from "./shell/App";
import { followAddress } from "./state/session";
import "./styles/index.css";

followAddress();
render(<App />, document.getElementById("app") ?? document.body);
