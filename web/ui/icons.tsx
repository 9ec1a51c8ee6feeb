// Buttons that show a small drawing in place of their name.

import type { ButtonHTMLAttributes } from "preact";

/** Strokes on a square of 16 by 16. */
const icons = {
  close: "m4 4 8 8m0-8-8 8",
  download: "M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  fit: "M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10",
  minus: "M3.5 8h9",
  next: "M6 3.5 10.5 8 6 12.5",
  pause: "M5.5 3.5v9m5-9v9",
  play: "M4.5 3v10l8-5z",
  plus: "M3.5 8h9M8 3.5v9",
  previous: "M10 3.5 5.5 8l4.5 4.5",
  widen: "M2 8h12M4.5 5.5 2 8l2.5 2.5m7-5L14 8l-2.5 2.5",
};

interface Props extends ButtonHTMLAttributes<HTMLButtonElement> {
  icon: keyof typeof icons;
  label: string;
}

export function IconButton({ icon, label, ...rest }: Props) {
  return (
    <button type="button" class="quiet icon" aria-label={label} title={label} {...rest}>
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={icons[icon]} />
      </svg>
    </button>
  );
}
