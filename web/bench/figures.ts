// Summing up samples.

/** The sample that this share of the samples do not exceed. */
export function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1] ?? Number.NaN;
}

export const median = (samples: number[]) => percentile(samples, 0.5);

export const rounded = (figure: number) => Number(figure.toPrecision(3));

/** A row that sets our times beside the peer's. */
export function sideBySide(ours: number[], peers: number[]) {
  return {
    "optplay ms": rounded(median(ours)),
    "peer ms": rounded(median(peers)),
    "times as fast": rounded(median(peers) / median(ours)),
  };
}

export function report(title: string, rows: object) {
  console.log(`\n${title}`);
  console.table(rows);
}
