// On every page, so it stays small: each part is fetched only where the page has a use for it.

import "./live.css";
import { showTicks } from "./contents";
import { all, element } from "./dom";
import { offerEditing } from "./figure-button";

function unavailable(roots: HTMLElement[]): () => void {
  const text = "The editor could not be fetched. Check your connection, and load the page again.";
  return () => roots.forEach((root) => root.append(element("p", { class: "live-status", "data-tone": "bad" }, text)));
}

showTicks();
offerEditing();

const exercises = all("[data-exercise]");
if (exercises.length) {
  import("./exercise").then(({ mountExercise }) => exercises.forEach(mountExercise), unavailable(exercises));
}
const bars = all("[data-answers]");
if (bars.length) {
  import("./answers-bar").then(({ mountAnswersBar }) => bars.forEach(mountAnswersBar), unavailable(bars));
}
const playgrounds = all("[data-playground]");
if (playgrounds.length) {
  import("./playground").then(({ mountPlayground }) => playgrounds.forEach(mountPlayground), unavailable(playgrounds));
}
