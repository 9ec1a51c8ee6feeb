// The window that a drawing is seen through, and the buttons that move its camera.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Experiment } from "../experiment";
import { IconButton } from "../ui/icons";
import type { Camera } from "./camera";

interface PortProps {
  camera: Camera;
  label: string;
  /** Whether a click chooses a block. */
  isChoosing?: boolean;
  children: ComponentChildren;
}

export function Port({ camera, label, isChoosing, children }: PortProps) {
  const port = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (port.current ? camera.attach(port.current) : undefined), [camera]);
  return (
    <div
      ref={port}
      class="graph-port"
      data-choosing={isChoosing}
      role="application"
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard pans and zooms it
      tabIndex={0}
    >
      {/* biome-ignore lint/a11y/noSvgWithoutTitle: its parent names it, and a title would be a tooltip over all */}
      <svg>
        <g transform={camera.transform}>{children}</g>
      </svg>
    </div>
  );
}

export function CameraButtons({ experiment, camera }: { experiment: Experiment; camera: Camera }) {
  const isWide = Boolean(experiment.framing.value.wide);
  const widen = () => experiment.frame({ wide: !isWide || undefined });
  return (
    <>
      <IconButton icon="minus" label="Zoom out" onClick={() => camera.zoom(0.8)} />
      <IconButton icon="plus" label="Zoom in" onClick={() => camera.zoom(1.25)} />
      <IconButton icon="fit" label="Fit" onClick={() => camera.fit()} />
      <IconButton icon="widen" label="Widen" aria-pressed={isWide} onClick={widen} />
    </>
  );
}
