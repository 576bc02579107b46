// One whole drag: press on the thing, carry it to its bin, and let go.
export default function bot({ item, bins }) {
  const bin = bins.find(({ keys }) => keys.includes(item.key));
  return [
    { type: "wait", ms: 400 },
    { type: "press", x: item.x, y: item.y },
    { type: "wait", ms: 100 },
    { type: "move", x: (item.x + bin.x) / 2, y: (item.y + bin.y) / 2 },
    { type: "wait", ms: 100 },
    { type: "move", x: bin.x, y: bin.y },
    { type: "wait", ms: 100 },
    { type: "release" },
    { type: "wait", ms: 100 },
  ];
}
