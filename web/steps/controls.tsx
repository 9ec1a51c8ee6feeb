// The bar over the steps: back, play and forward, and ways to jump.

import type { Frame } from "../engine/protocol";
import { Picker } from "../graph/controls";
import { IconButton } from "../ui/icons";
import type { StepsState } from "./state";

export function Controls({ state }: { state: StepsState }) {
  const [position, count, isPlaying] = [state.position.value, state.count.value, state.isPlaying.value];
  const { frames = [], orders, order = "", summary } = state.story.value ?? {};
  const phases = phasesOf(frames);
  const { setsOnly } = state.view.value;
  // A button that was disabled at an end would drop the keyboard's focus.
  return (
    <div class="graph-controls">
      <div class="steps-transport">
        <IconButton
          icon="previous"
          label="Step back"
          aria-disabled={position === 0}
          onClick={() => state.goTo(position - 1)}
        />
        <IconButton
          icon={isPlaying ? "pause" : "play"}
          label={isPlaying ? "Pause" : "Play"}
          onClick={() => state.togglePlay()}
        />
        <IconButton
          icon="next"
          label="Step forward"
          aria-disabled={position === count - 1}
          onClick={() => state.goTo(position + 1)}
        />
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={`Step ${position + 1} of ${count}`}
          min={1}
          max={count}
          value={position + 1}
          onInput={(event) => state.goTo(event.currentTarget.valueAsNumber - 1)}
        />
        <span aria-hidden="true">
          {`${position + 1}`.padStart(`${count}`.length, "\u2007")} / {count}
        </span>
      </div>
      <Picker
        label="Phase"
        value={`${phases.findLast(({ start }) => start <= position)?.start}`}
        options={phases.map(({ start, name }) => [`${start}`, name])}
        onPick={(start) => state.goTo(Number(start))}
      />
      {orders && (
        <>
          <Picker
            label="Order of visits"
            value={order}
            options={orders.map((each) => [each, each.replace("-", " ")])}
            onPick={(picked) => state.change({ order: picked === orders[0] ? "" : picked })}
          />
          <output>{summary}</output>
        </>
      )}
      {(orders || setsOnly) && (
        <label>
          <input type="checkbox" checked={setsOnly} onChange={() => state.change({ setsOnly: !setsOnly })} />
          Sets only
        </label>
      )}
    </div>
  );
}

function phasesOf(frames: Frame[]): { start: number; name: string }[] {
  return frames.flatMap(({ phase }, start) => (frames[start - 1]?.phase === phase ? [] : [{ start, name: phase }]));
}

/** Left and Right step even in the graph, which then pans with Shift. */
export function stepByKey(state: StepsState, event: KeyboardEvent) {
  const target = event.target as Element;
  const isModified = event.shiftKey || event.ctrlKey || event.metaKey || event.altKey;
  const isOwnKey = target.closest(event.key === " " ? "select, button, [type=checkbox]" : "select");
  const action = {
    ArrowLeft: () => state.goTo(state.position.value - 1),
    ArrowRight: () => state.goTo(state.position.value + 1),
    Home: () => state.goTo(0),
    End: () => state.goTo(Infinity),
    " ": () => state.togglePlay(),
  }[event.key];
  if (!action || isModified || isOwnKey || state.count.value === 0) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}
