// Describes each text on the page that is cut off, printed over another, or broken in a number.
() => {
  const SLACK = 1;
  const root = document.documentElement;
  const faults = new Set();

  const rectanglesOf = (node, start, end) => {
    const range = new Range();
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()].filter((one) => one.width > SLACK);
  };

  // The nearest element that clips or scrolls what it holds.
  const frameOf = (element) => {
    if (element === root || getComputedStyle(element).overflowX !== "visible") return element;
    return frameOf(element.parentElement);
  };

  const isCut = (rectangle, frame) => {
    if (getComputedStyle(frame).overflowX === "auto") return false;
    const edges = frame.getBoundingClientRect();
    return rectangle.left < edges.left - SLACK || rectangle.right > edges.right + SLACK;
  };

  // A box for each line of each text. It is as high as the letters, without the space around them.
  const boxes = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const element = node.parentElement;
    const text = node.data.trim();
    if (!text || !element.checkVisibility()) continue;
    const frame = frameOf(element);
    const reach = 0.4 * parseFloat(getComputedStyle(element).fontSize) * element.currentCSSZoom;
    for (const rectangle of rectanglesOf(node, 0, node.length)) {
      if (isCut(rectangle, frame)) faults.add(`cut: ${text}`);
      const { left, right } = rectangle;
      const middle = (rectangle.top + rectangle.bottom) / 2;
      boxes.push({ node, text, frame, left, right, top: middle - reach, bottom: middle + reach });
    }
    // The footer has paths and signatures, which must break wherever the line ends.
    if (element.closest("footer")) continue;
    for (const number of node.data.matchAll(/\d{2,}/g)) {
      const parts = rectanglesOf(node, number.index, number.index + number[0].length);
      if (parts.some((part) => part.top !== parts[0].top)) faults.add(`broken number: ${text}`);
    }
  }

  boxes.sort((first, second) => first.top - second.top);
  boxes.forEach((box, index) => {
    for (let next = index + 1; boxes[next]?.top < box.bottom; next++) {
      const other = boxes[next];
      const shared = Math.min(box.right, other.right) - Math.max(box.left, other.left);
      if (shared > SLACK && other.frame === box.frame && other.node !== box.node) {
        faults.add(`overlap: ${box.text} and ${other.text}`);
      }
    }
  });

  if (root.scrollWidth > root.clientWidth) faults.add("the page is wider than the window");
  const firstScore = document.querySelector(".scores tbody td span");
  if (firstScore?.getBoundingClientRect().right > root.clientWidth) {
    faults.add("the names hide every score");
  }
  return [...faults];
}
