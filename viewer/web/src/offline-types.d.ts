// What a page of one file holds, as the modules of viewer/src/page write it.

/** Its text, sort, number, key and children. */
type StoredValue = {
  t: string;
  s: "i" | "f" | "d" | "b" | "n" | "l" | "c" | "t";
  n?: string;
  k?: string;
  c?: [name: string, value: number, step: string | null][];
};

type StoredMessage = Omit<Row, "text"> & {
  id: string | null;
  value: number;
  cause: number | null;
  spawning: number | null;
};

type StoredSide = {
  messages: StoredMessage[];
  states: [tick: number, value: number][];
  notes: [tick: number, value: number][];
  screenshots: (Shot & { png: string })[];
  /** For each of the status's positions. */
  maps: (Answers["map"] & { from: number; every: number })[][];
  sketches: [tick: number, sketch: Answers["shapes"]][];
};

type StoredPage = {
  status: Status;
  sides: StoredSide[];
  differences: [tick: number, mark: number, shown: Difference[]][];
  values: StoredValue[];
  frames: [tick: number, jpeg: string][];
};

type Condition = { path: string; operator: string; wanted: string; float: number | null; integer: bigint | null };
