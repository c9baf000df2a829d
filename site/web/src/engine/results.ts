// Generated from engine/internal/report, which documents each field. Don't edit it: run
// go test ./engine/internal/report -update

export interface FileReport {
  path: string;
  dialect: Dialect | "";
  diagnostics: Diagnostic[];
  functions: FunctionReport[];
  planned?: Heading[];
}

export interface ReplayResult {
  run: RunResult;
  identical: boolean;
  difference?: string;
  events: RecordedEvent[];
  counts: EventCount[];
  tape: string;
}

export interface TraceWindow {
  stopKind?: string;
  stopMessage?: string;
  total: number;
  snapshots: Snapshot[];
  diagnostics: Diagnostic[];
}

export interface StrengthReport {
  path: string;
  dialect: Dialect | "";
  diagnostics: Diagnostic[];
  total: number;
  done: number;
  functions: StudiedFunction[];
}

export interface Navigation {
  hover?: Hover;
  definition?: Range;
  references: Range[];
}

export interface Completion {
  name: string;
  kind: string;
  detail: string;
}

export type Dialect = "ailang" | "ingle" | "calor";

export interface Diagnostic extends Range {
  severity: "error" | "warning";
  code: string;
  message: string;
  hint: string;
}

export interface FunctionReport {
  name: string;
  line: number;
  status: Status;
  reason?: string;
  assumes?: string;
  cases?: number;
  runs?: Runs;
  obligations: Obligation[];
  warnings: Warning[];
  invariants?: Invariant[];
  tests?: Test[];
  why?: Explanation;
}

export interface Heading {
  name: string;
  line: number;
  doing?: string;
}

export interface RunResult {
  path: string;
  dialect: Dialect | "";
  diagnostics: Diagnostic[];
  end: End;
  output: string;
  errorOutput?: string;
  value?: string;
  exitCode: number;
  violation?: Violation;
}

export interface RecordedEvent {
  kind: string;
  subject?: string;
  file?: string;
  line: number;
  value: string;
}

export interface EventCount {
  kind: string;
  count: number;
}

export interface Snapshot {
  step: Note;
  comparisons: Comparison[];
  operands: Argument[];
  witnesses?: Argument[];
  figures?: Figure[];
  clauseCall?: StackCall;
  notes: Note[];
  variables: Argument[];
  stack: StackCall[];
}

export interface StudiedFunction {
  name: string;
  line: number;
  status: Status;
  counterexample?: string;
  skipped?: string;
  caught: number;
  survivors: Survivor[];
  omitted?: number;
}

export interface Hover extends Range {
  code: string;
  notes: string[];
}

export interface Range {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  file?: string;
}

export type Status = "proved" | "refuted" | "tested" | "unknown" | "vacuous" | "uncontracted";

export interface Runs {
  clean: number;
  invalid: number;
  overflowed: number;
  exited: number;
  limited: number;
  exhaustive: boolean;
  unreached?: Branch[];
}

export interface Obligation extends Range {
  kind: string;
  condition: string;
  callee?: string;
  status: Status;
  reason?: string;
  counterexample?: Counterexample;
  suggestion?: string;
  edits?: Edit[];
  why?: Explanation;
}

export interface Warning extends Range {
  kind: string;
  message: string;
  witness?: string;
  events?: RecordedEvent[];
  tape?: string;
  suggestion?: string;
  edits?: Edit[];
}

export interface Invariant {
  file?: string;
  line: number;
  condition: string;
}

export interface Test {
  line: number;
  row: string;
  passed: boolean;
  expected?: string;
  got?: string;
}

export interface Explanation {
  assumptions: string[];
  steps: Step[];
  omitted?: number;
}

export type End = "returned" | "exited" | "stopped" | "rejected";

export interface Violation extends Range {
  kind: string;
  message: string;
  file: string;
  function: string;
  condition: string;
  args: Argument[];
  result?: string;
  route: Frame[];
}

export interface Note extends Range {
  kind: string;
  code: string;
  value: string;
  old: boolean;
}

export interface Comparison {
  code: string;
  operator: string;
  sides: [Argument, Argument];
  holds: boolean;
}

export interface Argument {
  name: string;
  value: string;
  sameAs?: string;
}

export interface Figure {
  kind: string;
  name: string;
  aliases?: string[];
  function: string;
  outer?: boolean;
  height?: number;
  rows?: Row[];
  nodes?: ValueNode[];
  pointers?: Pointer[];
  marks?: Mark[];
  claims?: CellClaim[];
}

export interface StackCall {
  call: string;
  file?: string;
  line: number;
  start: number;
  end?: number;
  omitted?: number;
}

export interface Survivor extends Range, Difference {
  kind: string;
  replacement: string;
  before: string;
  after: string;
  status: Status;
}

export interface Branch extends Range {
  condition: string;
  when: boolean;
}

export interface Counterexample {
  call: string;
  args: Argument[];
  result?: string;
  foundBy: string;
  events?: RecordedEvent[];
  tape?: string;
  violation: Violation;
  changed?: Argument[];
  witnesses?: Argument[];
  when?: string;
  locals?: Argument[];
  skipped?: string[];
  wrapped?: string;
}

export interface Edit {
  kind: string;
  title: string;
  code: string;
  changes: Change[];
}

export interface Step {
  depth: number;
  text: string;
  role?: string;
}

export interface Frame {
  function: string;
  file?: string;
  line: number;
  omitted?: number;
}

export interface Row {
  at: number;
  length: number;
  cells: Cell[];
}

export interface ValueNode {
  kind: string;
  text: string;
  parent: number;
  field?: string;
  same: number;
}

export interface Pointer {
  name: string;
  at: number;
  isRow?: boolean;
}

export interface Mark {
  kind: string;
  row: number;
  at: number;
}

export interface CellClaim {
  kind: string;
  code: string;
  place: number;
  holds: boolean;
  stale?: boolean;
  stretches?: Stretch[];
}

export interface Difference {
  call: string;
  args: Argument[];
  events?: RecordedEvent[];
  original: string;
  changed: string;
}

export interface Change extends Range {
  text: string;
}

export interface Cell {
  at: number;
  text: string;
}

export interface Stretch {
  name?: string;
  row: number;
  from: number;
  to: number;
}
