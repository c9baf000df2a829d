// embed.js, which defines <proviso-example> on a page of any origin. The example itself is in a
// frame, since a host that sends no headers lends its modules and workers to no other origin.

import { describeError, element } from "../dom";
import { fingerprint } from "../text";
import { ATTRIBUTES, type FromFrame, type Order, type ToFrame, VERSION } from "./messages";
import { programIn } from "./text";

const NAME = "proviso-example";
const FIRST_HEIGHT = "300px";
const page = new URL("embed/", (document.currentScript as HTMLScriptElement).src);

/** A sheet made by script is allowed even where the host's policy forbids inline styles. */
const styles = new CSSStyleSheet();
styles.replaceSync(`
  :host { display: block; box-sizing: border-box; width: 100%; min-width: 0; margin: 1.5em 0 }
  :host([hidden]) { display: none }
  iframe { display: block; width: 100%; height: ${FIRST_HEIGHT}; border: 0 }
  p { padding: 0.5em 1em; border: 1px solid; border-radius: 0.5em }`);

/** Light text means a dark page. A canvas reads a colour in any notation. */
function isLight(color: string): boolean {
  const canvas = element("canvas").getContext("2d", { willReadFrequently: true });
  if (!canvas) return false;
  canvas.fillStyle = color;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = canvas.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140;
}

class ProvisoExample extends HTMLElement {
  readonly #shadow = this.attachShadow({ mode: "open" });
  readonly #frame = element("iframe", { loading: "lazy", src: page.href });
  readonly #changes = new MutationObserver(() => this.#update());
  #connection = new AbortController();
  #isListening = false;

  connectedCallback(): void {
    this.#shadow.adoptedStyleSheets = [styles];
    this.#connection = new AbortController();
    const { signal } = this.#connection;
    // While the page is being parsed, the element's text has yet to come.
    if (document.readyState === "loading") {
      document.addEventListener("DOMContentLoaded", () => this.#start(signal), { signal });
    } else {
      this.#start(signal);
    }
  }

  disconnectedCallback(): void {
    this.#connection.abort();
    this.#changes.disconnect();
    this.#isListening = false;
  }

  #start(signal: AbortSignal): void {
    addEventListener("message", (event) => this.#receive(event), { signal });
    this.#changes.observe(this, { attributes: true, childList: true, characterData: true, subtree: true });
    // These are the ways in which a host changes its theme.
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#update(), { signal });
    for (const root of [document.documentElement, document.body]) this.#changes.observe(root, { attributes: true });
    this.#update();
  }

  #receive({ source, origin, data }: MessageEvent<FromFrame | undefined>): void {
    if (source !== this.#frame.contentWindow || origin !== page.origin || data?.proviso !== VERSION) return;
    if (typeof data.height === "number") {
      this.#frame.style.height = `${data.height}px`;
    } else {
      this.#isListening = true;
      this.#update();
    }
  }

  #order(): Order {
    const order: Order = {};
    for (const name of ATTRIBUTES) order[name] = this.getAttribute(name) ?? undefined;
    // Beside these, the element's text is only for readers without JavaScript.
    if ((order.example ?? order.exercise ?? order.link) === undefined) Object.assign(order, programIn(this));
    return order;
  }

  #theme(): ToFrame["theme"] {
    const asked = this.getAttribute("theme");
    if (asked === "light" || asked === "dark") return asked;
    return isLight(getComputedStyle(this).color) ? "dark" : "light";
  }

  #update(): void {
    let message: ToFrame;
    try {
      message = { proviso: VERSION, order: this.#order(), theme: this.#theme() };
    } catch (error) {
      // A stray tag can swallow the rest of the host's page, which the slot keeps in view.
      this.#shadow.replaceChildren(element("p", { role: "alert" }, describeError(error)), element("slot"));
      this.#isListening = false;
      return;
    }
    const position = Array.from(document.querySelectorAll(NAME)).indexOf(this) + 1;
    message.position = fingerprint(`${location.origin}${location.pathname} ${position}`);
    const name = message.order.label ?? message.order.example ?? message.order.exercise;
    this.#frame.title = `Live example${position ? ` ${position}` : ""}${name ? `: ${name}` : ""}`;
    this.#frame.style.colorScheme = message.theme;
    if (!this.#frame.isConnected) this.#shadow.replaceChildren(this.#frame);
    if (this.#isListening) this.#frame.contentWindow?.postMessage(message, page.origin);
  }
}

if (!customElements.get(NAME)) customElements.define(NAME, ProvisoExample);
