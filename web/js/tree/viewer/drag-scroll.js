// Drag-to-scroll for the mouse. Touch input scrolls natively.

/** A drag of at most this distance counts as a click. */
const MAX_CLICK_DISTANCE_PX = 5;

/** @param {HTMLElement} container */
export function enableDragScrolling(container) {
  /** @type {PointerEvent | undefined} */
  let lastEvent;
  let dragDistance = 0;
  container.addEventListener("pointerdown", (event) => {
    // If the target is `container` itself, the press is on its scroll bar.
    lastEvent = event.pointerType === "mouse" && event.button === 0 && event.target !== container ? event : undefined;
    dragDistance = 0;
  });
  addEventListener("pointermove", (event) => {
    if (!lastEvent) return;
    const [deltaX, deltaY] = [lastEvent.clientX - event.clientX, lastEvent.clientY - event.clientY];
    container.scrollBy(deltaX, deltaY);
    dragDistance += Math.hypot(deltaX, deltaY);
    lastEvent = event;
  });
  addEventListener("pointerup", () => {
    lastEvent = undefined;
  });
  container.addEventListener(
    "click",
    (event) => {
      if (dragDistance > MAX_CLICK_DISTANCE_PX) event.stopPropagation();
    },
    { capture: true },
  );
}
