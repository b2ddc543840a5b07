// Stubs for the React packages that only affect appearance, so that a project runs without its `node_modules`.
import { globalScope, UNIVERSAL_STUB } from "./globals.js";
import { extractInlineStyle } from "./styles.js";

/** @typedef {Record<string, any>} Props */

/** The props that a styled or animated element passes to the DOM. All others only select its style. */
const DOM_PROP =
  /^(on[A-Z]|data-|aria-|(children|id|role|title|src|alt|href|type|name|value|checked|disabled|hidden|open|htmlFor|min|max|placeholder|width|height|default(Value|Checked))$)/;
const ANIMATION_CALLBACK = /^on(Animation|Hover|Tap|Drag|Pan|Viewport|Update)/;

/** @param {any} type @param {Props | null} [props] */
const createElement = (type, props) => globalScope.React.createElement(type, props);
const renderNothing = () => null;
/** @param {Props} props */
const renderChildren = ({ children }) => children ?? null;

/** Returns an object whose property `name` is `createValue(name)`, computed once. @param {(name: string) => unknown} createValue @param {any} target */
const createLazyObject = (createValue, target = {}) =>
  new Proxy(target, {
    get(_, name) {
      if (typeof name !== "string" || name === "__esModule" || name === "then") return undefined;
      if (!(name in target)) target[name] = createValue(name);
      return target[name];
    },
  });

/** @param {any} type @param {Props} props */
const selectProps = (type, props) =>
  typeof type === "string" ? Object.fromEntries(Object.entries(props).filter(([name]) => DOM_PROP.test(name))) : props;

/** Implements `classnames` and `clsx`. @param {unknown[]} values @returns {string} */
function joinClassNames(...values) {
  const names = values.flat(Infinity).flatMap((value) => {
    const isConditions = value && typeof value === "object";
    return isConditions ? Object.entries(value).flatMap(([name, isSet]) => (isSet ? name : [])) : value || [];
  });
  return names.join(" ");
}

/** Returns the CSS text of a styled component's `style`, for `props`. @param {any} style @param {Props} props @returns {string} */
function interpolateStyle(style, props) {
  if (typeof style === "function") return interpolateStyle(style(props), props);
  if (Array.isArray(style)) return style.map((part) => interpolateStyle(part, props)).join("");
  if (!style || typeof style !== "object") return style || style === 0 ? String(style) : "";
  if (style.$$typeof) return ".component";
  const declarations = Object.entries(style).map(([name, value]) =>
    value && typeof value === "object"
      ? `${name}{${interpolateStyle(value, props)}}`
      : `${name.replace(/[A-Z]/g, "-$&").toLowerCase()}:${interpolateStyle(value, props)};`,
  );
  return declarations.join("");
}

/** Implements the `css` tag, which is also called with an object or a function. @param {any} strings @param {unknown[]} values */
const css = (strings, ...values) =>
  Array.isArray(strings) ? strings.flatMap((text, index) => [text, values[index]]) : [strings, ...values];

/** Returns a class name that depends only on `text`. @param {string} text */
const hashStyle = (text) =>
  `sc-${([...text].reduce((hash, character) => Math.imul(hash, 31) + character.charCodeAt(0), 0) >>> 0).toString(36)}`;

/** Returns the exports of styled-components and Emotion. Each distinct style has a class, since it may be a mark. */
function createStyledPackage() {
  const { React } = globalScope;
  // Like React, the context exists once in each run.
  React.noughtsThemeContext ??= React.createContext({});
  const ThemeContext = React.noughtsThemeContext;
  const useTheme = () => React.useContext(ThemeContext);
  /** @param {any} type @param {any[]} attributeSources */
  function createTag(type, attributeSources = []) {
    const tag = (/** @type {any} */ strings, /** @type {unknown[]} */ ...values) =>
      React.forwardRef((/** @type {Props} */ ownProps, /** @type {unknown} */ ref) => {
        const props = { theme: useTheme(), ...ownProps };
        for (const source of attributeSources)
          Object.assign(props, typeof source === "function" ? source(props) : source);
        const { as, className, style } = /** @type {Props} */ (props);
        const text = interpolateStyle(css(strings, ...values), props);
        return createElement(as ?? type, {
          ...selectProps(as ?? type, props),
          ref,
          className: joinClassNames(hashStyle(text), className),
          style: { ...extractInlineStyle(text), ...style },
        });
      });
    const attrs = (/** @type {unknown} */ source) => createTag(type, [...attributeSources, source]);
    return Object.assign(tag, { attrs, withConfig: () => tag });
  }
  const styled = createLazyObject(createTag, (/** @type {unknown} */ type) => createTag(type));
  /** @param {Props} props */
  function ThemeProvider({ theme, children }) {
    const outerTheme = useTheme();
    const value = typeof theme === "function" ? theme(outerTheme) : { ...outerTheme, ...theme };
    return createElement(ThemeContext.Provider, { value, children });
  }
  return {
    __esModule: true,
    default: styled,
    styled,
    css,
    keyframes: () => "keyframes",
    createGlobalStyle: () => renderNothing,
    Global: renderNothing,
    StyleSheetManager: renderChildren,
    ThemeContext,
    ThemeProvider,
    useTheme,
  };
}

/** Returns the exports of Motion, whose elements appear at once in their final state. */
function createMotionPackage() {
  const createComponent = (/** @type {any} */ type) =>
    globalScope.React.forwardRef((/** @type {Props} */ props, /** @type {unknown} */ ref) => {
      const entries = Object.entries(selectProps(type, props)).filter(([name]) => !ANIMATION_CALLBACK.test(name));
      const { className, style, onTap, onClick = onTap } = props;
      return createElement(type, { ...Object.fromEntries(entries), ref, className, style, onClick });
    });
  const motion = createLazyObject(createComponent, (/** @type {unknown} */ type) => createComponent(type));
  const exports = {
    motion: Object.assign(motion, { create: createComponent }),
    m: motion,
    useReducedMotion: () => false,
  };
  return createLazyObject((name) => (/^[A-Z]/.test(name) ? renderChildren : UNIVERSAL_STUB), exports);
}

/** Each icon renders as an empty element with its name as the class, since it may be a mark. @param {string} name */
const createIcon = (name) => (/** @type {Props} */ props) =>
  createElement("i", { className: joinClassNames(name, props.className), onClick: props.onClick });

/** Returns an icon package's exports, or the icon that a module such as `@mui/icons-material/Close` is. @param {string} name */
const createIconPackage = (name) =>
  /\/[A-Z]\w*$/.test(name) ? createIcon(name.replace(/.*\//, "")) : createLazyObject(createIcon);

/** @param {Props} props */
const FontAwesomeIcon = (props) => createIcon(joinClassNames(props.icon))(props);

/** Returns a notification package's exports: components that render nothing, and functions that do nothing. */
const createToastPackage = () =>
  createLazyObject(
    (name) => (/^[A-Z]/.test(name) ? renderNothing : UNIVERSAL_STUB),
    () => UNIVERSAL_STUB,
  );

/** @type {[RegExp, (name: string) => unknown][]} */
const STUB_FACTORIES = [
  [/^(styled-components(\/macro)?|@emotion\/styled)$/, createStyledPackage],
  [/^(framer-motion|motion\/react)$/, createMotionPackage],
  [
    /^(react-icons|lucide-react|@heroicons\/react|@(mui|material-ui|ant-design|tabler)\/icons|react-feather)/,
    createIconPackage,
  ],
  [/^@fortawesome\/react-fontawesome$/, () => ({ FontAwesomeIcon })],
  [/^@fortawesome\/free-/, () => createLazyObject(String)],
  [/^@fortawesome\/fontawesome/, () => UNIVERSAL_STUB],
  [/^(react-toastify|react-hot-toast|sonner)$/, createToastPackage],
  [/^react-(confetti|helmet$)/, () => Object.assign(() => null, { Helmet: renderNothing })],
  [/^(classnames|clsx)$/, () => Object.assign(joinClassNames, { clsx: joinClassNames })],
  [/^use-sound$/, () => () => [UNIVERSAL_STUB, UNIVERSAL_STUB]],
];

/**
 * Returns the factory of the stub for the package `name`, if there is one. It must be called after React has loaded.
 * @param {string} name
 */
export const findReactStubFactory = (name) => STUB_FACTORIES.find(([pattern]) => pattern.test(name))?.[1];

/** Returns the exports of `react/jsx-runtime`, which installed packages import. */
export function createJsxRuntime() {
  /** @param {unknown} type @param {Props} props @param {unknown} key */
  const jsx = (type, props, key) => createElement(type, key === undefined ? props : { ...props, key });
  return { jsx, jsxs: jsx, jsxDEV: jsx, Fragment: globalScope.React.Fragment };
}
