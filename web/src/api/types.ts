import type { components } from "./schema";

export type Shapes = components["schemas"];
export type Turn = Shapes["TurnView"];
export type TurnOptions = Shapes["TurnOptions"];
export type TurnEvent = Shapes["EventFrame"]["event"];
export type Artifact = Shapes["ArtifactView"];
export type Question = Shapes["QuestionItem"];
export type Move = Shapes["Move"];
export type Card = Shapes["Card"];
export type Citation = Shapes["Citation"];
export type Session = Shapes["SessionView"];
export type LibraryDocument = Shapes["DocumentView"];
