// What the server answers, as the modules of viewer/src/answers define it.

/** A tick, and a place among its messages. */
type Place = [tick: number, offset: number];
type Point = [tick: number, value: number];
type Field = { origin: "message" | "state" | "note"; name: string; path: string };
type Plot = { field: Field; actor: string };
type Bins = { start: number; step: number; count: number };
type Filter = { types: string[]; actor: string; conditions: string; all: boolean };
type Unfolding = { shown: Record<string, number>; find: string };
type Shot = { tick: number; name: string };

type Side = {
  id: string;
  name: string;
  game: string;
  start: number;
  end: number;
  /** Ticks from here on hold only inputs so far. */
  settled: number;
  complete: boolean;
  /** The marks by which a shared copy was cleaned. */
  private: string[];
  simulated: boolean;
  has_every_state: boolean;
  has_keyframes: boolean;
  clock: Point[];
  tags: { tick: number; name: string; note: string }[];
  crash: { tick: number; text: string } | null;
  gaps: { start: number; end: number; text: string }[];
  problem: string | null;
  progress: number;
  types: [name: string, messages: number][];
  actors: string[];
  parts: string[];
  may_have_shapes: boolean;
  positions: Field[];
  notes: Field[];
  has_notes: boolean;
  screenshots: Shot[];
};

/** How many ticks later B is, and each actor of A with its label in B where that is another. */
type Lining = { shift: number; pairs: [a: string, b: string][] };

type DiffReport = {
  outcome: "same" | "different" | "incomplete";
  incomplete: { reason: string; remedy: string; commands: string[] }[];
  notes: string[];
  changes: [what: string, a: string, b: string][];
  summary: { kind: string; what: string; count: number; first: number }[];
  warnings: string[];
};

type Status = {
  version: number;
  sides: Side[];
  frame_problem: string | null;
  /** In a page of one file, the ticks that have a picture. */
  frames?: number[];
  comparison: {
    progress: number;
    problem: string | null;
    first: number | null;
    /** Null while it is being worked out. */
    lining: Lining | null;
    report: DiffReport | null;
  } | null;
};

type Row = {
  place: Place;
  seq: string;
  type: string;
  actor: string | null;
  sender: string;
  input: boolean;
  text: string;
};

type TreeNode = {
  depth: number;
  key: string;
  path: string;
  text: string;
  is_number: boolean;
  children: number;
  shown: number;
  before: string | null;
  other: string | null;
};

type Trail = { actor: string; is_named: boolean; is_item: boolean; group: string; points: number[][] };

type Difference = {
  kind: string;
  type: string;
  actor: string | null;
  fields: [path: string, a: string, b: string, isNumber: boolean][];
  /** What the files leave open about it. */
  remark: string | null;
};

/** What the shapes of one call have in common. */
type ShapeOrigin = { layer: string; place: string; tick: number; ticks: number; is_flat: boolean };
type PackedShape = [
  origin: number,
  kind: string,
  coordinates: number[],
  radius: number,
  text: string,
  actor: string,
  color: number[] | null,
];

/** A shape or an actor's trail, as the 3D view draws it. */
type Figure = {
  side: number;
  /** Null for an actor. */
  origin: ShapeOrigin | null;
  layer: string;
  kind: string;
  isFlat: boolean;
  coordinates: number[];
  radius: number;
  text: string;
  actor: string;
  color: number[];
  textColour: string;
};

type Link = { tick: number; offset: number | null; type: string; actor: string | null; text: string };
type Change = { tick: number; before: string; after: string; writer: string; place: string | null; links: Link[] };
type Match = { tick: number; until: number | null; text: string };

type Answers = {
  status: Status | null;
  position: number;
  timeline: { sides: { lanes: number[][]; keyframes: number[] }[]; differences: number[] };
  messages: { rows: Row[]; next: Place | null };
  message: { message: Row; fields: TreeNode[]; causes: Row[]; effects: Row[]; effect_count: number };
  notes: TreeNode[];
  state: {
    tick: number | null;
    before: number | null;
    is_simulated: boolean;
    problem: string | null;
    diverged: string[];
    nodes: TreeNode[];
  };
  series: { points: Point[]; not_finite: number[]; ends: Point[] | null; next: number | null };
  map: { tick: number; trails: Trail[]; is_partial: boolean; is_cut: boolean };
  shapes: { origins: ShapeOrigin[]; shapes: PackedShape[]; problems: string[] };
  history: { changes: Change[]; has_more: boolean; last_keyframe: number | null; remarks: string[] };
  find: {
    matches: Match[];
    count: number;
    progress: number;
    is_sampled: boolean;
    is_done: boolean;
    remarks: string[];
    problem: string | null;
  };
  differences: Difference[];
  "next-difference": number | null;
  tag: null;
  clip: { path: string; start: number; end: number; tag: string | null };
};

/** What the user is looking at. */
type View = {
  status: Status;
  /** 0 for A, 1 for B. */
  side: number;
  tick: number;
  /** Whether the cursor still waits for the first difference. */
  isUnplaced: boolean;
  /** How often an address has been read. */
  visits: number;
  /** The ticks on the timeline, or null for all. */
  range: [number, number] | null;
  /** That of the timeline's tracks, in CSS pixels. */
  width: number;
  filter: Filter;
  selected: Place | null;
  plots: Plot[];
  position: Field | null;
  /** Conditions on the state. */
  find: string;
  /** The value whose history is shown. */
  why: { path: string; tick: number } | null;
  /** Null for the 3D view if there are shapes, and else the map. */
  scene: "map" | "3d" | null;
  isWide: boolean;
  hiddenLayers: string[];
  up: "y" | "z" | null;
  /** The 3D camera's place and what it looks at, or null to see everything. */
  eye: number[] | null;
  playing: boolean;
  speed: number;
  following: boolean;
  isDark: boolean;
};

type ReviewDecision = "accepted" | "rejected" | null;

interface ReviewChange {
  name: string;
  tick: number | null;
  lines: string[];
  /** Their labels. */
  pictures: string[];
  focus: number[] | null;
  decision: ReviewDecision;
}

interface ReviewCase {
  index: number;
  name: string;
  description: string;
  faults: string[];
  notes: string[];
  changes: ReviewChange[];
}

/** What undoes one decision. */
interface ReviewStep {
  place: number;
  case: number;
  changes: number[];
  decision: ReviewDecision;
}
