/** A virtual DOM. Strings only ever become text nodes. */

import { addPathPrefix } from "./paths.js";

/**
 * @typedef {Record<string, any>} Props Attributes, plus `key`, `class` (a string, or names to switch on and off),
 *   `style` (custom properties), `onEVENT` handlers, and the hooks `mounted` and `updated`. An `href` that starts
 *   with `/` is an app path.
 * @typedef {VNode | string | number | false | null | undefined | Child[]} Child
 * @typedef {(handler: (event: any) => unknown, event: Event) => void} Dispatch
 */

const SVG = "http://www.w3.org/2000/svg";

export class VNode {
  /** @param {string} tag @param {Props} props @param {Child[]} children */
  constructor(tag, props, children) {
    this.tag = tag;
    this.props = props;
    this.children = children;
  }
}

/**
 * Creates a VNode, in hyperscript notation: `h("a.button", { href }, text)`. The props may be omitted.
 * @param {string} selector A tag name and its classes.
 * @param {Props | Child} [first]
 * @param {Child[]} rest
 */
export function h(selector, first, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const hasProps = first?.constructor === Object;
  /** @type {Props} */
  const props = hasProps ? { .../** @type {Props} */ (first) } : {};
  if (typeof props.class === "string") classes.push(props.class);
  else classes.push(...Object.keys(props.class ?? {}).filter((name) => props.class[name]));
  props.class = classes.join(" ") || null;
  return new VNode(tag, props, hasProps ? rest : [/** @type {Child} */ (first), ...rest]);
}

/** @type {WeakMap<Node, Map<string, ChildNode>>} */
const childrenByKey = new WeakMap();
/** @type {WeakMap<Node, VNode>} */
const renderedVNodes = new WeakMap();

/**
 * Updates the contents of `root` to match `children`. Elements are reused, so they keep their focus, typed text and
 * running animations.
 * @param {Element} root @param {Child[]} children @param {Dispatch} dispatch Runs each event handler.
 */
export function patchTree(root, children, dispatch) {
  /** @type {(() => void)[]} */
  const hooks = [];

  /** @param {Element} parent @param {Child[]} children */
  function patchChildren(parent, children) {
    const childrenToRender = new Map(flattenWithKeys(children, ""));
    const nodes = childrenByKey.get(parent) ?? new Map();
    childrenByKey.set(parent, nodes);
    for (const [key, node] of nodes) {
      if (childrenToRender.has(key)) continue;
      nodes.delete(key);
      node.remove();
    }
    let next = parent.firstChild;
    for (const [key, child] of childrenToRender) {
      const node = nodes.get(key) ?? createNode(parent, child);
      nodes.set(key, node);
      if (node === next) next = node.nextSibling;
      else parent.insertBefore(node, next);
      if (typeof child !== "string") patchElement(node, child);
      else if (node.data !== child) node.data = child;
    }
  }

  /** @param {HTMLElement} element @param {VNode} vnode */
  function patchElement(element, vnode) {
    const previous = renderedVNodes.get(element);
    if (previous === vnode) return;
    renderedVNodes.set(element, vnode);
    const { key, mounted, updated, style, ...props } = vnode.props;
    for (const name in style) element.style.setProperty(name, style[name]);
    for (const name in previous?.props) {
      if (!(name in vnode.props)) element.removeAttribute(name);
    }
    for (const [name, value] of Object.entries(props)) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), getSharedListener(dispatch));
      else if (value !== previous?.props[name]) setAttribute(element, name, value);
    }
    patchChildren(element, vnode.children);
    if (mounted && !previous) hooks.push(() => mounted(element));
    if (updated) hooks.push(() => updated(element));
  }

  patchChildren(root, children);
  for (const hook of hooks) hook();
}

/**
 * A child without a `key` is keyed by its index, so that a conditional child doesn't shift its siblings.
 * @param {Child[]} children @param {string} path @returns {Generator<[string, VNode | string]>}
 */
function* flattenWithKeys(children, path) {
  for (const [index, child] of children.entries()) {
    if (Array.isArray(child)) yield* flattenWithKeys(child, `${path}${index}/`);
    else if (child instanceof VNode) yield [`${path}${child.tag}:${child.props.key ?? `#${index}`}`, child];
    else if (child || child === 0) yield [`${path}${index}`, String(child)];
  }
}

/** @param {Element} parent @param {VNode | string} child */
function createNode(parent, child) {
  if (typeof child === "string") return document.createTextNode(child);
  const isSvg = child.tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

/** @param {Element} element @param {string} name @param {unknown} value */
function setAttribute(element, name, value) {
  if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
  else if (value === null || value === undefined) element.removeAttribute(name);
  else if (name === "href" && String(value).startsWith("/")) element.setAttribute(name, addPathPrefix(String(value)));
  else element.setAttribute(name, String(value));
}

/** @type {WeakMap<Dispatch, EventListener>} */
const listeners = new WeakMap();

/** Every element shares one listener, so `addEventListener` is idempotent. @param {Dispatch} dispatch */
function getSharedListener(dispatch) {
  /** @type {EventListener} */
  const listener =
    listeners.get(dispatch) ??
    ((event) => {
      const handler = renderedVNodes.get(/** @type {Node} */ (event.currentTarget))?.props[`on${event.type}`];
      if (handler) dispatch(handler, event);
    });
  listeners.set(dispatch, listener);
  return listener;
}
