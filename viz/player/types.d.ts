// The shapes that viz/marks.py, viz/scene.py and the lessons' run description send.

type Mark = Record<string, any>;
type PlotlyLibrary = any;
type Send = (event: Record<string, unknown>) => void;

/** What Streamlit hands to a component. */
interface Component {
  data: Uint8Array; parentElement: HTMLElement; setTriggerValue: (name: string, value: unknown) => void;
}

interface Theme {
  colours: string[];
  symbols: string[];
  shapes: string[];
  corners: number[][];
  dark: Record<string, string>;
  ink: string;
  muted: string;
  faint: string;
  paper: string;
  accent: string;
  grey: string;
}
interface Look { dark: boolean; scale: number }
interface Key { text: string; group: number; swatch: string }
interface Frame {
  step: number; label: string; heading: string; sentence: string; marks: number[]; legend: Key[];
}
interface Line {
  name: string; expression: string; sign: string; result: string; group: number | null; strong: boolean;
}
interface Working { title: string; lines: Line[]; marks: Mark[] }
interface Question {
  kind: "place" | "pick" | "all" | "number" | "choice";
  prompt: string; answer: number[]; solution: string; lines: Line[]; tolerance: number[];
  options: string[]; given: Line[]; wrong: number[]; percent: boolean;
}
interface Series { name: string; values: (number | null)[]; texts: string[]; color: string; dashed: boolean }
interface Note { text: string; warning?: boolean; spoiler?: boolean; offer?: string; changes?: object }
interface CodeLine { pieces: [string, string][]; labels?: string[] }

interface Run {
  lesson: string; title: string; hint: string; story: string; view: string; preset: string | null;
  intro: string;
  terms: [spellings: string, meaning: string][];
  about: Record<"assumes" | "costs" | "use", string>;
  item: { noun: string; first: number; last: number };
  names: Uint8Array;
  layout: Record<string, any>;
  marks: Mark[];
  frames: Frame[];
  actions: Record<string, string>;
  curve: { title: string; series: Series[]; from_zero: boolean; percent: boolean };
  pseudocode: CodeLine[];
  python: { lines: CodeLine[]; lit: { rows: number[]; called: number[]; last: number }[]; steps: number[] };
  formulas: Record<string, { math: string[]; text: string }>;
  results: string[][][];
  notes: Note[];
}

interface JudgedCell { text: string; lines: Line[]; rows: Uint32Array | null; shade: number }
/** Places run from 0 to 1 on both axes. */
interface ResidualPlot {
  title: string; x: Float32Array; y: Float32Array; rows: Uint32Array; zero: number;
  xTicks: [number, string][]; yTicks: [number, string][];
}
interface Judged { title: string; hint: string; sheets: JudgedCell[][][]; plot?: ResidualPlot }
interface Predicted {
  source: "file" | "blank"; title: string; notes: string[]; problem?: string;
  rows: string[][]; first: number; page: number; total: number; picked: number | null; lines: Line[];
}

interface Slider { name: string; label: string; stops: string[] }
/** Runs of one `family` differ only by the sliders, which stand `at` these stops for this one. */
interface Vary { family: string; sliders: Slider[]; at: number[]; sameUnits: boolean }
/** What standalone.js hands to a page's module. `part` gives a part's bytes, decompressed. */
interface Started { Plotly: PlotlyLibrary; part: (name: string) => Promise<Uint8Array>; data: any }

/** The large message: it changes only when the picture does. */
interface Show { digest: string; theme: Theme; runs: Run[]; table?: string[][] }

/** The small message: everything that may change while the run stays the same. */
interface Aside {
  digest: string | null;
  theme: Theme;
  panes: number;
  portable: boolean;
  opening: { id: number; step: number };
  follow: number | null;
  workings: Working[] | null;
  predict: boolean;
  questions: (Question | null)[] | null;
  models: { tables: string[][][]; steps: number[][]; judged: Judged | null } | null;
  predicted?: Predicted[];
  /** A file to predict has just been given. */
  arrived?: boolean;
  /** What to say of a screen just added to the lecture. */
  added?: string;
  vary?: Vary;
  /** With a server: the sliders as they stand for each run that it has sent ahead. */
  variants?: Vary[];
  /** With no server: whether any item can be followed, and which of the presets is open. */
  follows?: boolean;
  chosen?: { preset: string; claim: string; holds: boolean };
  presets: [string, string][];
  exports: [string, string][];
  qr: number[][] | null;
  problems: string[];
  /** The answer to a request for a file: why it failed, or that a piece of a GIF has come. */
  failure?: string;
  received?: boolean;
}

/** A panel in device pixels: a value v is at pixel `x0 + sx * v`. */
interface Box {
  left: number; top: number; right: number; bottom: number;
  x0: number; sx: number; y0: number; sy: number;
}
/** A place in a scene, in CSS pixels. */
interface Spot { x: number; y: number; touch?: boolean }
interface Hit { id?: number; x?: number; y?: number; option?: number; panel: string; lines: string[] }
interface Rect { left: number; top: number; width: number; height: number }
interface Cell extends Rect { name: string }
/** A panel's name, or a row or column of trees. */
type Tree = string | { row: boolean; parts: Tree[]; shares: number[] };

interface Edges { left: number; top: number; right: number; bottom: number }
/** What the labels of one trace have in common. `room` is each one's, in pixels. */
interface Setting { bounds: Edges; room: { across: number; up: number }; family: string; shrink: number; turned: boolean }
/** One way to write a label. `short` is its text, unless that is whole. */
interface Form extends Edges { lines: string[]; em: number; turned: boolean; align: number; padX: number; short: string }
interface Label extends Spot { i: number; whole: string; forms: Form[]; modest?: boolean }
