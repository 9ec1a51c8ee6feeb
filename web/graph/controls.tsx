// The bar over the graph: what to draw, and what to lay over it.

import type { Loop } from "../engine/protocol";
import { loopLabel } from "./overlays";
import { type GraphState, overlaysOf } from "./state";

const overlayLabels = { none: "", loops: "Loops", dominators: "Dominators", frequency: "Frequency" };
/** A longer list is slow to draw, and no help in choosing. */
const mostOptions = 2000;

export function Controls({ state }: { state: GraphState }) {
  const view = state.view.value;
  const { picture = {}, chosen } = state.scene.value ?? {};
  const { functions = [], loops = [], nodes = [] } = picture;
  const isCalls = view.kind === "calls";
  const blocks = nodes.filter(({ facts }) => facts);
  return (
    <div class="graph-controls">
      <Picker
        label="Kind of graph"
        value={view.kind}
        options={[
          ["cfg", "Control flow"],
          ["tree", "Dominator tree"],
          ["calls", "Call graph"],
        ]}
        onPick={(kind) => state.change(isCalls || kind !== "calls" ? { kind } : { kind, function: "" })}
      />
      {functions.length > 1 && (
        <Picker
          label="Function"
          value={picture.function ?? ""}
          options={[...(isCalls ? [""] : []), ...functions].map((name) => [name, name || "All functions"])}
          onPick={(name) => state.change({ function: name, block: "" })}
        />
      )}
      {loops.length > 0 && (loops.length > 1 || picture.loop || picture.tooLarge || nodes.length > 12) && (
        <Picker
          label="Loop"
          value={String(picture.loop ?? "")}
          options={[
            ["", "All blocks"],
            ...loops.map((loop, i): [string, string] => [`${loop.header}`, describeLoop(loop, i)]),
          ]}
          onPick={(header) => state.limitTo(header ? Number(header) : undefined)}
        />
      )}
      <Picker
        label="Moment"
        value={view.when}
        options={[
          ["before", "Before"],
          ["changes", "Changes"],
          ["after", "After"],
        ]}
        onPick={(when) => state.change({ when })}
      />
      <div class="segments">
        {overlaysOf(view.kind).map((overlay) => (
          <button
            key={overlay}
            type="button"
            aria-pressed={view.overlay === overlay}
            onClick={() => state.change({ overlay: view.overlay === overlay ? "none" : overlay })}
          >
            {overlayLabels[overlay]}
          </button>
        ))}
      </div>
      {chosen && (
        <Picker
          label="Block"
          value={chosen.name}
          options={blocks.map(({ name }) => [name, name])}
          onPick={(picked) => state.choose(blocks.find(({ name }) => name === picked) ?? chosen)}
        />
      )}
      <label>
        <input type="checkbox" checked={view.namesOnly} onChange={() => state.change({ namesOnly: !view.namesOnly })} />
        Names only
      </label>
    </div>
  );
}

export function describeLoop({ name, size, depth }: Loop, index: number): string {
  return `${loopLabel(index)} at ${name}: ${size} block${size > 1 ? "s" : ""}${depth > 1 ? `, depth ${depth}` : ""}`;
}

interface PickerProps<T> {
  label: string;
  value: T;
  options: [T, string][];
  onPick(value: T): void;
}

export function Picker<T extends string>({ label, value, options, onPick }: PickerProps<T>) {
  const listed = options.filter(([each], i) => i < mostOptions || each === value);
  return (
    <select aria-label={label} title={label} value={value} onChange={(event) => onPick(event.currentTarget.value as T)}>
      {listed.map(([each, text]) => (
        <option key={each} value={each}>
          {text}
        </option>
      ))}
    </select>
  );
}
